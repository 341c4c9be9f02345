package dev.skiff.storage.fs;

import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.fs.s3.S3Properties;
import java.io.File;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The properties of a connection that say how to reach remote storage. They hold secrets, so this is no record. */
public final class StorageProperties {
    /** The user's word that nobody else writes, for a store that cannot keep two writers from one name. */
    public static final String SINGLE_WRITER = "single-writer";

    public static final String HADOOP_CONF_DIR = "hadoop-conf-dir";

    private static final List<String> PREFIXES = List.of("fs.", "dfs.", "hadoop.");

    private final Map<String, String> values;

    public StorageProperties(Map<String, String> values) {
        this.values = Map.copyOf(values);
    }

    public static boolean isKnown(String name) {
        if (S3Properties.isForStore(name)) {
            return S3Properties.isKnown(name);
        }
        return name.equals(SINGLE_WRITER)
                || name.equals(HADOOP_CONF_DIR)
                || PREFIXES.stream().anyMatch(name::startsWith);
    }

    public static boolean parseFlag(String name, String text) {
        if (!text.equalsIgnoreCase("true") && !text.equalsIgnoreCase("false")) {
            throw new SkiffException(
                    ErrorCode.INVALID_ARGUMENT,
                    "The property '" + name + "' must be true or false, not '" + text + "'");
        }
        return Boolean.parseBoolean(text);
    }

    /** The refusal of a write that the user could allow by {@link #SINGLE_WRITER}. */
    public static SkiffException needsSingleWriter(Location location, String reason) {
        return new SkiffException(
                ErrorCode.UNSUPPORTED,
                "Cannot write " + location + ": " + reason
                        + ", so two writers could overwrite each other's commits. If only one"
                        + " connection ever writes at a time, say so with the property " + SINGLE_WRITER + "=true");
    }

    public Map<String, String> values() {
        return values;
    }

    /** The same, for files that no commit depends on, and that any store can therefore take. */
    public StorageProperties withoutCommits() {
        Map<String, String> changed = new HashMap<>(values);
        changed.put(SINGLE_WRITER, "true");
        return new StorageProperties(changed);
    }

    /** The files of Hadoop's configuration that are there. */
    public List<File> hadoopSiteFiles() {
        String given = values.get(HADOOP_CONF_DIR);
        if (given != null && !new File(given).isDirectory()) {
            throw new SkiffException(
                    ErrorCode.INVALID_ARGUMENT,
                    "The property '" + HADOOP_CONF_DIR + "' names " + given + ", which is no folder");
        }
        String folder = given == null ? System.getenv("HADOOP_CONF_DIR") : given;
        return Stream.of("core-site.xml", "hdfs-site.xml")
                .filter(site -> folder != null)
                .map(site -> new File(folder, site))
                .filter(File::isFile)
                .toList();
    }

    public boolean isSingleWriter() {
        return parseFlag(SINGLE_WRITER, values.getOrDefault(SINGLE_WRITER, "false"));
    }
}
