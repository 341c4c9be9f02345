package dev.skiff.framework;

import org.jspecify.annotations.Nullable;

/** How a plug-in tells Skiff from the other databases of its host, without loading the driver. */
public final class Recognition {
    /** What {@code DatabaseMetaData.getDatabaseProductName} gives. */
    public static final String PRODUCT = "Apache Paimon";

    public static final String DRIVER = "dev.skiff.jdbc.SkiffDriver";

    private Recognition() {}

    public static boolean isOurs(@Nullable String url) {
        return url != null && url.startsWith("jdbc:paimon:");
    }
}
