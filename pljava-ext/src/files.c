/*
 * Where amaze's own files and Java are.
 */
#include "postgres.h"

#include <dlfcn.h>
#include <unistd.h>

#include "amaze.h"
#include "utils/builtins.h"

/* The files lie beside this library, wherever that was loaded from. */
char *
amaze_installed_file(const char *name)
{
	Dl_info		library;
	char	   *path = palloc(MAXPGPATH);

	if (dladdr(&amaze_host, &library) == 0)
		elog(ERROR, "could not find amaze's own library");
	strlcpy(path, library.dli_fname, MAXPGPATH);
	get_parent_directory(path);
	join_path_components(path, path, name);
	if (access(path, R_OK) != 0)
		ereport(ERROR,
				(errcode(ERRCODE_UNDEFINED_FILE),
				 errmsg("could not read amaze's file \"%s\": %m", path),
				 errhint("Install amaze again.")));
	return path;
}

PG_FUNCTION_INFO_V1(amaze_loader_jar);

Datum
amaze_loader_jar(PG_FUNCTION_ARGS)
{
	PG_RETURN_TEXT_P(cstring_to_text(amaze_installed_file("amaze-loader.jar")));
}

static bool
resolve_program(const char *path, char *real)
{
	return access(path, X_OK) == 0 && realpath(path, real) != NULL;
}

PG_FUNCTION_INFO_V1(amaze_java_program);

/* The program that the sidecar would start, with its links followed, or NULL. */
Datum
amaze_java_program(PG_FUNCTION_ARGS)
{
	const char *folders = getenv("PATH");
	char		real[PATH_MAX];
	char	   *rest;

	if (strchr(AMAZE_JAVA, '/') != NULL)
	{
		if (resolve_program(AMAZE_JAVA, real))
			PG_RETURN_TEXT_P(cstring_to_text(real));
		PG_RETURN_NULL();
	}
	for (char *folder = strtok_r(pstrdup(folders != NULL ? folders : "/bin:/usr/bin"), ":", &rest);
		 folder != NULL; folder = strtok_r(NULL, ":", &rest))
		if (resolve_program(psprintf("%s/%s", folder, AMAZE_JAVA), real))
			PG_RETURN_TEXT_P(cstring_to_text(real));
	PG_RETURN_NULL();
}
