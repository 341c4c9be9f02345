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
import java.io.InterruptedIOException;
import java.net.URI;
import java.security.PrivilegedExceptionAction;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.UnsupportedFileSystemException;
import org.apache.hadoop.security.UserGroupInformation;
import org.jspecify.annotations.Nullable;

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

    /**
     * An open file system.
     *
     * @param keytabUser who it acts as, if that is not the JVM's user
     */
    record Opened(FileSystem files, @Nullable UserGroupInformation keytabUser) {
        /** The user and the settings, as this thread has just opened it. */
        Object identity() throws IOException {
            return List.of(
                    keytabUser == null ? UserGroupInformation.getCurrentUser() : keytabUser,
                    SecretDigest.of(files.getConf().getPropsWithPrefix("")));
        }
    }

    /** An instance outside Hadoop's cache, which would share it between connections whatever their settings. */
    static Opened open(RemoteName name, StorageProperties properties) throws IOException {
        Configuration configuration = configuration(properties);
        for (String key : PAIMON_OSS_ENCRYPTION) {
            if (name.scheme().equals("oss") && configuration.get(key) != null) {
                throw new SkiffException(
                        ErrorCode.UNSUPPORTED,
                        "Skiff cannot follow the property '" + key
                                + "'; use Hadoop's 'fs.oss.server-side-encryption-algorithm'");
            }
        }
        boolean isSecured = "kerberos".equalsIgnoreCase(configuration.get("hadoop.security.authentication"));
        if (isSecured && !UserGroupInformation.isSecurityEnabled()) {
            UserGroupInformation.setConfiguration(configuration);
        }
        UserGroupInformation user = isSecured ? logIn(new KerberosLogin(properties.values())) : null;
        URI root = new Path(name.scheme() + "://" + name.authority() + "/").toUri();
        try {
            PrivilegedExceptionAction<FileSystem> opening = () -> FileSystem.newInstance(root, configuration);
            return new Opened(user == null ? FileSystem.newInstance(root, configuration) : user.doAs(opening), user);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new InterruptedIOException();
        } catch (UnsupportedFileSystemException e) {
            throw missingJar(name.scheme(), e);
        } catch (RuntimeException e) {
            throw e.getCause() instanceof ClassNotFoundException missing ? missingJar(name.scheme(), missing) : e;
        }
    }

    /** Null without a keytab, where Hadoop itself reads the ticket cache. */
    private static @Nullable UserGroupInformation logIn(KerberosLogin login) {
        KerberosLogin.Keytab keytab = login.keytab().orElse(null);
        try {
            return keytab == null
                    ? null
                    : UserGroupInformation.loginUserFromKeytabAndReturnUGI(keytab.principal(), keytab.file());
        } catch (IOException e) {
            throw login.refusal(e);
        }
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
