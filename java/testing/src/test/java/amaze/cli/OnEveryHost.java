package amaze.cli;

import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.condition.EnabledIf;

/** Tests that run once with the sidecar and once with PL/Java. */
@Retention(RetentionPolicy.RUNTIME)
@Tag("every-host")
@EnabledIf(value = "amaze.cli.Host#isUsable", disabledReason = Host.NO_PLJAVA)
@interface OnEveryHost {}
