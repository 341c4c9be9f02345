package dev.skiff.tck;

import java.util.TimeZone;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/** Runs each test with the JVM in a zone that has daylight saving, where a round trip cannot hide a shifted time. */
public final class InTimeZone implements BeforeEachCallback, AfterEachCallback {
    public static final String ZONE = "America/New_York";

    private TimeZone before;

    @Override
    public void beforeEach(ExtensionContext context) {
        before = TimeZone.getDefault();
        TimeZone.setDefault(TimeZone.getTimeZone(ZONE));
    }

    @Override
    public void afterEach(ExtensionContext context) {
        TimeZone.setDefault(before);
    }
}
