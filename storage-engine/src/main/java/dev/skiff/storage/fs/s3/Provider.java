package dev.skiff.storage.fs.s3;

import dev.skiff.storage.fs.RemoteName;
import dev.skiff.storage.fs.StorageProperties;
import dev.skiff.storage.fs.hadoop.HadoopSetup;
import java.io.File;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** The object stores that Skiff reaches through the S3 protocol, with all that sets each apart. */
public enum Provider {
    S3(
            "s3",
            "s3a?",
            Map.of("access.key", "access-key", "secret.key", "secret-key", "session.token", "session-token"),
            "aws.credentials.provider|encryption.(algorithm|key)|requester.pays.enabled"
                    + "|assumed.role.(arn|session.name|external.id|policy|credentials.provider|sts.endpoint(.region)?)",
            "",
            List.of(Map.entry("If-None-Match", "*")),
            Set.of(Ability.LISTING_V2, Ability.BATCH_DELETE, Ability.PART_COPY),
            List.of()),
    OSS(
            "oss",
            "oss",
            Map.of(
                    "access.key", "accessKeyId",
                    "secret.key", "accessKeySecret",
                    "session.token", "securityToken",
                    "connection.ssl.enabled", "connection.secure.enabled",
                    "path.style.access", "sld.enabled"),
            "credentials.provider|encryption(.algorithm|.key.id)?|server.side.data.encryption",
            "oss-%s.aliyuncs.com",
            List.of(Map.entry("x-oss-forbid-overwrite", "true")),
            Set.of(Ability.LISTING_V2, Ability.BATCH_DELETE, Ability.PART_COPY),
            List.of(
                    "org.apache.hadoop.fs.aliyun.oss.AliyunOSSFileSystem",
                    "com.aliyun.jindodata.oss.JindoOssFileSystem")),
    /** It is reported to read its own headers under Amazon's prefix when a request is signed Amazon's way. */
    OBS(
            "obs",
            "obs",
            Map.of(),
            "credentials.provider|encryption.(type|key)",
            "obs.%s.myhuaweicloud.com",
            List.of(Map.entry("x-amz-forbid-overwrite", "true"), Map.entry("x-obs-forbid-overwrite", "true")),
            Set.of(Ability.BATCH_DELETE, Ability.PART_COPY),
            List.of("org.apache.hadoop.fs.obs.OBSFileSystem")),
    COS(
            "cosn",
            "cosn",
            Map.of(
                    "access.key", "userinfo.secretId",
                    "secret.key", "userinfo.secretKey",
                    "session.token", "userinfo.sessionToken",
                    "region", "bucket.region",
                    "endpoint", "bucket.endpoint_suffix",
                    "connection.ssl.enabled", "useHttps"),
            "credentials.provider|encryption.algorithm",
            "cos.%s.myqcloud.com",
            List.of(Map.entry("x-cos-forbid-overwrite", "true"), Map.entry("If-None-Match", "*")),
            Set.of(Ability.BATCH_DELETE, Ability.PART_COPY),
            List.of("org.apache.hadoop.fs.cosn.CosNFileSystem", "org.apache.hadoop.fs.CosFileSystem")),
    /** It refuses its own headers beside Amazon's, so {@link GoogleRequests} signs for it. One copy may have any size. */
    GCS(
            "gs",
            "gs",
            Map.of("endpoint", "storage.root.url"),
            "auth.(type|service.account.(enable|json.keyfile))",
            "storage.googleapis.com",
            List.of(Map.entry("x-goog-if-generation-match", "0")),
            Set.of(Ability.LISTING_V2),
            List.of(
                    "org.apache.hadoop.fs.gs.GoogleHadoopFileSystem",
                    "com.google.cloud.hadoop.fs.gcs.GoogleHadoopFileSystem"));

    /** The parts of the protocol that some stores lack. */
    enum Ability {
        LISTING_V2,
        BATCH_DELETE,
        PART_COPY
    }

    final String scheme;
    /** A pattern for the schemes of its locations, which are also what its properties start with. */
    final String schemes;
    /** Its own names for the properties that all stores have, by those of S3. */
    final Map<String, String> spellings;
    /** A pattern for the further properties that are followed. */
    final String ownProperties;
    /** With {@code %s} for the region. The SDK knows Amazon's. */
    final String usualHost;
    /** The headers that may keep a PUT from replacing an object, in the order in which they are tried. */
    final List<Map.Entry<String, String>> conditions;

    final Set<Ability> abilities;
    /** The Hadoop file systems that Skiff's client stands in for. */
    private final List<String> hadoopClasses;

    Provider(
            String scheme,
            String schemes,
            Map<String, String> spellings,
            String ownProperties,
            String usualHost,
            List<Map.Entry<String, String>> conditions,
            Set<Ability> abilities,
            List<String> hadoopClasses) {
        this.scheme = scheme;
        this.schemes = schemes;
        this.spellings = spellings;
        this.ownProperties = ownProperties;
        this.usualHost = usualHost;
        this.conditions = conditions;
        this.abilities = abilities;
        this.hadoopClasses = hadoopClasses;
    }

    public static Optional<Provider> of(RemoteName name) {
        return Arrays.stream(values())
                .filter(provider -> name.scheme().matches(provider.schemes))
                .findFirst();
    }

    /** A property as the users of this store write it, given its name for S3. */
    String property(String name) {
        return (this == S3 ? "" : "fs.") + scheme + "." + spellings.getOrDefault(name, name);
    }

    /** What the store's settings start with in Hadoop's site files. */
    String hadoopPrefix() {
        return this == S3 ? "fs.s3a." : "fs." + scheme + ".";
    }

    /**
     * Whether the user has a Hadoop file system for the store, or names one that Skiff's client cannot stand in for. An
     * empty name asks for Skiff's client.
     */
    public boolean goesThroughHadoop(StorageProperties properties) {
        if (this == S3) {
            return false;
        }
        String key = hadoopPrefix() + "impl";
        String named = properties.values().getOrDefault(key, properties.values().get("hadoop." + key));
        if (named == null) {
            List<File> sites = properties.hadoopSiteFiles();
            boolean hasSites = !sites.isEmpty() || isOnClassPath("core-site.xml");
            named = hasSites ? HadoopSetup.siteSettings(sites, key).get(key) : null;
        }
        if (named == null) {
            return hadoopClasses.stream().anyMatch(Provider::hasClass);
        }
        return !named.isBlank() && (!hadoopClasses.contains(named.strip()) || hasClass(named.strip()));
    }

    /** Refuses what is no bucket's name: it becomes part of the host that the keys are sent to. */
    public void checkBucket(RemoteName name) {
        if (!name.authority().matches("[\\w.-]+")) {
            throw S3Properties.invalid("A location on " + this + " has the form " + scheme
                    + "://bucket/folder. The server goes into the property '" + property("endpoint")
                    + "', and the keys into '" + property("access.key") + "' and '" + property("secret.key") + "'");
        }
    }

    private static boolean hasClass(String name) {
        return isOnClassPath(name.replace('.', '/') + ".class");
    }

    private static boolean isOnClassPath(String resource) {
        return Provider.class.getResource("/" + resource) != null;
    }
}
