/*
 * The amaze.* settings. Until this library is loaded any role can SET them, as placeholders.
 * Defining them here discards what a role without the right has set, which is why the engine gets
 * them in its request and never through current_setting().
 */
#include "postgres.h"

#include "amaze.h"
#include "compat.h"
#include "utils/guc.h"

int			amaze_host = AMAZE_HOST_AUTO;
char	   *amaze_java;
int			amaze_max_memory_mb = 256;
char	   *amaze_conninfo;
char	   *amaze_llm_api_key_file;
char	   *amaze_llm_ca_file;

static char *llm_url;
static char *llm_model;
static int	llm_provider = 0;
static bool llm_send_values = false;
static int	llm_timeout_ms = 30000;
static char *llm_proxy;
static bool llm_hide_names = false;
static int	llm_context = 8192;
static int	llm_max_tokens = 200000;

static const struct config_enum_entry hosts[] = {
	{"auto", AMAZE_HOST_AUTO, false},
	{"sidecar", AMAZE_HOST_SIDECAR, false},
	{"pljava", AMAZE_HOST_PLJAVA, false},
	{NULL, 0, false}
};

static const struct config_enum_entry providers[] = {
	{"openai", 0, false},
	{"azure", 1, false},
	{"anthropic", 2, false},
	{NULL, 0, false}
};

static void
define_text(const char *name, const char *description, char **variable, const char *initial,
			int flags)
{
	DefineCustomStringVariable(name, description, NULL, variable, initial, PGC_SUSET, flags,
							   NULL, NULL, NULL);
}

void
amaze_define_settings(void)
{
	DefineCustomEnumVariable("amaze.host", "Where amaze's engine runs.", NULL,
							 &amaze_host, AMAZE_HOST_AUTO, hosts, PGC_SUSET, 0, NULL, NULL, NULL);
	define_text("amaze.java", "The java program that runs the sidecar.", &amaze_java, "java", 0);
	DefineCustomIntVariable("amaze.max_memory", "The most heap that the sidecar may use.", NULL,
							&amaze_max_memory_mb, 256, 1, 1024 * 1024, PGC_SUSET, GUC_UNIT_MB,
							NULL, NULL, NULL);
	define_text("amaze.conninfo", "How the sidecar logs in, where the default login is refused.",
				&amaze_conninfo, "", GUC_SUPERUSER_ONLY);

	define_text("amaze.llm_url", "Base URL of the model's API. Empty means no network traffic.",
				&llm_url, "", GUC_SUPERUSER_ONLY);
	define_text("amaze.llm_model", "The model that drives the agents.", &llm_model, "", 0);
	DefineCustomEnumVariable("amaze.llm_provider", "The API that amaze.llm_url speaks.", NULL,
							 &llm_provider, 0, providers, PGC_SUSET, 0, NULL, NULL, NULL);
	define_text("amaze.llm_api_key_file", "A file that holds the key of the model's API.",
				&amaze_llm_api_key_file, "", GUC_SUPERUSER_ONLY);
	DefineCustomBoolVariable("amaze.llm_send_values", "Lets the model see values from tables.", NULL,
							 &llm_send_values, false, PGC_SUSET, 0, NULL, NULL, NULL);
	DefineCustomIntVariable("amaze.llm_timeout", "How long the model may take over one reply.", NULL,
							&llm_timeout_ms, 30000, 1, INT_MAX, PGC_SUSET, GUC_UNIT_MS,
							NULL, NULL, NULL);
	define_text("amaze.llm_ca_file", "The authorities that may sign the certificate of the model's API.",
				&amaze_llm_ca_file, "", GUC_SUPERUSER_ONLY);
	define_text("amaze.llm_proxy", "An HTTP proxy on the way to the model's API.", &llm_proxy, "",
				GUC_SUPERUSER_ONLY);
	DefineCustomBoolVariable("amaze.llm_hide_names", "Gives the model aliases for tables and columns.", NULL,
							 &llm_hide_names, false, PGC_SUSET, 0, NULL, NULL, NULL);
	DefineCustomIntVariable("amaze.llm_context", "The tokens of one prompt and its reply.", NULL,
							&llm_context, 8192, 2048, 10000000, PGC_SUSET, 0, NULL, NULL, NULL);
	DefineCustomIntVariable("amaze.llm_max_tokens", "The most tokens that one run may spend.", NULL,
							&llm_max_tokens, 200000, 1, INT_MAX, PGC_SUSET, 0, NULL, NULL, NULL);

	MarkGUCPrefixReserved("amaze");
}
