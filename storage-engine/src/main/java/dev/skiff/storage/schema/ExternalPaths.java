package dev.skiff.storage.schema;

import dev.skiff.storage.fs.Location;
import java.util.List;
import java.util.Locale;

/** Data files outside the table's folder. Paimon records them as URIs in which nothing is percent-encoded. */
public final class ExternalPaths {
    /** The option that names the folders, which a host that confines its users to the warehouse must refuse. */
    public static final String OPTION = "data-file.external-paths";

    private static final String STRATEGY = OPTION + ".strategy";
    private static final String SPECIFIC_FS = OPTION + ".specific-fs";

    private ExternalPaths() {}

    /** The folders over which new files are spread; none if they go into the table's own. */
    public static List<Location> forNewFiles(TableOptions options) {
        String strategy = options.choice(
                STRATEGY, List.of("none", "specific-fs", "round-robin", "entropy-inject", "weight-robin"));
        if (strategy.equals("none") || !options.has(OPTION)) {
            return List.of();
        }
        List<String> uris = options.list(OPTION);
        if (uris.isEmpty() || !uris.stream().allMatch(uri -> uri.indexOf(":/") > 1)) {
            throw options.invalid(OPTION, "a list of URIs with a scheme, such as 's3://bucket/folder'");
        }
        if (strategy.equals("specific-fs")) {
            String scheme = options.string(SPECIFIC_FS, "").toLowerCase(Locale.ROOT) + ":";
            uris = uris.stream()
                    .filter(uri -> uri.toLowerCase(Locale.ROOT).startsWith(scheme))
                    .toList();
            if (uris.isEmpty()) {
                throw options.invalid(SPECIFIC_FS, "the scheme of one of the '" + OPTION + "'");
            }
        }
        return uris.stream().map(Location::ofUri).toList();
    }
}
