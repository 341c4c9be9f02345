package dev.skiff.storage.catalog.hive;

import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.fs.Storage;
import dev.skiff.storage.fs.hadoop.HadoopSetup;
import dev.skiff.storage.schema.TableOptions;
import java.io.File;
import java.net.InetSocketAddress;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A connection's properties, laid over those of {@code hive-site.xml}. They hold secrets, so this is no record. */
final class HiveSettings {
    private static final String CONF_DIR = "hive-conf-dir";
    private static final String HIVE = "hive.";
    private static final int USUAL_PORT = 9083;
    private static final Pattern SERVER =
            Pattern.compile("(?i)thrift://([\\w.\\-]+|\\[[\\p{XDigit}:.]+])(?::(\\d{1,5}))?/?");

    /** Ways to reach a metastore that Skiff does not have, each with the value that asks for none. */
    private static final Map<String, String> ONLY = Map.of(
            "metastore.client.class", "org.apache.hadoop.hive.metastore.HiveMetaStoreClient",
            "metastore.catalog.default", "hive",
            "metastore.client.transport.mode", "binary",
            "metastore.client.thrift.transport.mode", "binary",
            "metastore.client.auth.mode", "NOSASL|KERBEROS",
            "metastore.service.discovery.mode", "",
            "metastore.uri.resolver", "");

    private final TableOptions values;
    private final List<InetSocketAddress> servers;

    HiveSettings(Map<String, String> properties) {
        Map<String, String> all = new HashMap<>();
        Stream.of(site(properties), properties)
                .forEach(source -> source.forEach((name, value) -> all.put(plain(name), value.strip())));
        all.values().removeIf(String::isEmpty);
        values = new TableOptions(all);
        ONLY.forEach((name, allowed) -> {
            if (!values.string(name).stream().allMatch(value -> value.matches("(?i)" + allowed))) {
                throw new SkiffException(
                        ErrorCode.UNSUPPORTED,
                        "The setting " + name + "=" + all.get(name)
                                + " is not supported: Skiff speaks Thrift over a socket, to the default catalog of the metastores that it is given");
            }
        });
        servers = Stream.of("uri", "metastore.uris", "metastore.thrift.uris")
                .map(values::list)
                .filter(uris -> !uris.isEmpty())
                .findFirst()
                .orElse(List.of(""))
                .stream()
                .map(HiveSettings::server)
                .toList();
    }

    /** Hive's settings go without their {@code hive.}, as since Hive 3 they may. */
    TableOptions values() {
        return values;
    }

    /** In the order in which they are tried, and not looked up yet. */
    List<InetSocketAddress> servers() {
        return servers;
    }

    private static String plain(String name) {
        return name.startsWith(HIVE) ? name.substring(HIVE.length()) : name;
    }

    private static Map<String, String> site(Map<String, String> properties) {
        String given = properties.get(CONF_DIR);
        String folder = given == null
                ? System.getenv("HIVE_CONF_DIR")
                : Storage.of(given).location().path();
        File site = new File(folder, "hive-site.xml");
        if (given != null && !site.isFile()) {
            throw new SkiffException(
                    ErrorCode.INVALID_ARGUMENT,
                    "The property '" + CONF_DIR + "' names " + given + ", which has no hive-site.xml");
        }
        return folder == null || !site.isFile() ? Map.of() : HadoopSetup.siteSettings(List.of(site), "");
    }

    private static InetSocketAddress server(String uri) {
        Matcher parts = SERVER.matcher(uri);
        int port = !parts.matches() ? -1 : parts.group(2) == null ? USUAL_PORT : Integer.parseInt(parts.group(2));
        if (port < 0 || port > Character.MAX_VALUE) {
            throw new SkiffException(
                    ErrorCode.INVALID_ARGUMENT,
                    "With metastore=hive, the property uri must be thrift://host:port, or several with commas between them,"
                            + " unless the hive-site.xml in " + CONF_DIR + " has hive.metastore.uris");
        }
        return InetSocketAddress.createUnresolved(parts.group(1), port);
    }
}
