package dev.skiff.storage.fs.hadoop;

import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.fs.Location;
import dev.skiff.storage.fs.RemoteName;
import dev.skiff.storage.fs.SecretDigest;
import dev.skiff.storage.fs.StorageProperties;
import dev.skiff.storage.fs.s3.S3Properties;
import java.io.File;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.UnsupportedFileSystemException;
import org.apache.hadoop.security.UserGroupInformation;

/** Finds and configures the file system of a scheme. */
public final class HadoopSetup {
    private static final String PREFIX = "hadoop.";

    /** Hadoop's defaults wait up to a quarter of an hour for a server that is not there. */
    private static final Map<String, String> DEFAULTS = Map.of(
            "ipc.client.connect.timeout", "3000",
            "ipc.client.connect.max.retries", "1",
            "ipc.client.connect.max.retries.on.timeouts", "1",
            "ipc.client.rpc-timeout.ms", "60000",
            "dfs.client.block.write.locateFollowingBlock.initial.delay.ms", "25",
            "dfs.client.block.write.locateFollowingBlock.retries", "9",
            "fs.automatic.close", "false");

    /** File systems that neither Hadoop's defaults nor their own jars announce. */
    private static final Map<String, String> UNLISTED = Map.of(
            "fs.oss.impl", "org.apache.hadoop.fs.aliyun.oss.AliyunOSSFileSystem",
            "fs.cosn.impl", "org.apache.hadoop.fs.cosn.CosNFileSystem");

    /** Only Paimon's own client for OSS reads these, so data would be stored without the encryption that they ask for. */
    private static final List<String> PAIMON_OSS_ENCRYPTION = List.of(
            "fs.oss.server-side-encryption",
            "fs.oss.server-side-encryption-key-id",
            "fs.oss.server-side-data-encryption");

    private static final Map<String, String> JARS = Map.of(
            "oss",
            "hadoop-aliyun",
            "gs",
            "hadoop-gcp or gcs-connector",
            "abfs",
            "hadoop-azure",
            "abfss",
            "hadoop-azure",
            "wasb",
            "hadoop-azure",
            "wasbs",
            "hadoop-azure",
            "cosn",
            "hadoop-cos",
            "obs",
            "hadoop-huaweicloud");

    private HadoopSetup() {}

    /** An instance outside Hadoop's cache, which would share it between connections whatever their settings. */
    static FileSystem open(RemoteName name, StorageProperties properties) throws IOException {
        Configuration configuration = configuration(properties);
        for (String key : PAIMON_OSS_ENCRYPTION) {
            if (name.scheme().equals("oss") && configuration.get(key) != null) {
                throw new SkiffException(
                        ErrorCode.UNSUPPORTED,
                        "Skiff cannot follow the property '" + key
                                + "'; use Hadoop's 'fs.oss.server-side-encryption-algorithm'");
            }
        }
        if ("kerberos".equalsIgnoreCase(configuration.get("hadoop.security.authentication"))
                && !UserGroupInformation.isSecurityEnabled()) {
            UserGroupInformation.setConfiguration(configuration);
        }
        try {
            return FileSystem.newInstance(
                    new Path(name.scheme() + "://" + name.authority() + "/").toUri(), configuration);
        } catch (UnsupportedFileSystemException e) {
            throw missingJar(name.scheme(), e);
        } catch (RuntimeException e) {
            throw e.getCause() instanceof ClassNotFoundException missing ? missingJar(name.scheme(), missing) : e;
        }
    }

    /** The user and the settings of a file system that this thread has just opened. */
    static Object identity(FileSystem files) throws IOException {
        return List.of(
                UserGroupInformation.getCurrentUser(),
                SecretDigest.of(files.getConf().getPropsWithPrefix("")));
    }

    /** The settings in the site files, or else the class path's, whose names start with the prefix, with their variables replaced. */
    public static Map<String, String> siteSettings(List<File> sites, String prefix) {
        Location named = sites.isEmpty()
                ? new Location("core-site.xml")
                : Location.of(sites.get(0).toPath());
        return HadoopCalls.attempt("read", named, () -> {
            Configuration configuration = new Configuration(false);
            if (sites.isEmpty()) {
                configuration.addResource("core-site.xml");
            }
            sites.forEach(site -> configuration.addResource(new Path(site.toURI())));
            return configuration.getValByRegex("^" + Pattern.quote(prefix));
        });
    }

    private static Configuration configuration(StorageProperties properties) {
        Configuration configuration = new Configuration();
        Configuration defaults = new Configuration(false);
        DEFAULTS.forEach(defaults::set);
        configuration.addResource(defaults);
        properties.hadoopSiteFiles().forEach(site -> configuration.addResource(new Path(site.toURI())));
        properties.values().forEach((name, value) -> {
            if (name.startsWith(PREFIX)) {
                // Some of Hadoop's own names, such as hadoop.security.authentication, start with the prefix.
                configuration.set(name, value);
                configuration.set(name.substring(PREFIX.length()), value);
            } else if (name.startsWith("fs.") || name.startsWith("dfs.")) {
                configuration.set(name, value);
            } else if (S3Properties.isForStore(name)) {
                configuration.set("fs." + name, value);
            }
        });
        UNLISTED.forEach(configuration::setIfUnset);
        return configuration;
    }

    /** The Hadoop in our jar has its libraries under other names, so it fits only some of the file systems built on it. */
    static SkiffException missingJar(String scheme, Throwable cause) {
        return new SkiffException(
                ErrorCode.UNSUPPORTED,
                "The scheme " + scheme + ": needs " + JARS.getOrDefault(scheme, "the jar of its Hadoop file system")
                        + " on the class path, with its dependencies and with a Hadoop that comes before the driver's jar ("
                        + cause + ")",
                cause);
    }
}
