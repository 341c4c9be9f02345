package dev.skiff.jdbc;

import dev.skiff.sql.session.SessionSettings;
import dev.skiff.storage.catalog.CatalogKind;
import dev.skiff.storage.fs.StorageProperties;
import java.sql.DriverPropertyInfo;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The properties that a tool such as DBeaver lists for a connection. */
final class OfferedProperties {
    /** The main properties of catalogs and stores. A value is never given back, since some are secrets. */
    private static final List<Offer> OUTSIDE = List.of(
            new Offer(
                    CatalogKind.PROPERTY,
                    "The kind of catalog; by default the warehouse is a folder.",
                    Stream.of(CatalogKind.values()).map(CatalogKind::toString).toList()),
            new Offer(
                    "uri", "The catalog's address: https://host for REST, thrift://host:9083 for Hive, or a JDBC URL."),
            new Offer(
                    "token.provider",
                    "How a REST catalog knows you: by a bearer token, or by DLF's keys.",
                    List.of("bear", "dlf")),
            new Offer("token", "The bearer token for a REST catalog."),
            new Offer("data-token.enabled", "If true, a REST catalog gives out the keys to each table's files."),
            new Offer("dlf.access-key-id", "The access key for DLF."),
            new Offer("dlf.access-key-secret", "The secret key for DLF."),
            new Offer("dlf.security-token", "The token that comes with temporary keys for DLF."),
            new Offer("dlf.token-path", "A JSON file with keys for DLF, which is read again before they expire."),
            new Offer("dlf.region", "DLF's region, if its uri does not show it."),
            new Offer("dlf.oss-endpoint", "The OSS endpoint to use in place of the one that DLF gives."),
            new Offer("catalog-key", "The name of a JDBC catalog within its database; by default jdbc."),
            new Offer("jdbc.user", "The user of a JDBC catalog's database."),
            new Offer("jdbc.password", "That user's password."),
            new Offer("lock.enabled", "If true, commits take the lock of a JDBC or Hive catalog."),
            new Offer("hive-conf-dir", "The folder with hive-site.xml."),
            new Offer("security.kerberos.login.principal", "The Kerberos principal to log in as."),
            new Offer("security.kerberos.login.keytab", "The path of that principal's keytab."),
            new Offer("s3.endpoint", "The URL of a store that is compatible with S3."),
            new Offer("s3.region", "The region of the S3 bucket."),
            new Offer("s3.access-key", "The access key for S3; without it, AWS's usual sources of credentials apply."),
            new Offer("s3.secret-key", "The secret key for S3."),
            new Offer("s3.path.style.access", "If true, the bucket goes in a request's path and not in its host name."),
            new Offer("s3.encryption.algorithm", "How S3 is to encrypt new files, such as SSE-KMS."),
            new Offer("s3.encryption.key", "The key for that encryption."),
            new Offer("s3.assumed.role.arn", "A role to assume for S3."),
            new Offer("s3.aws.credentials.provider", "The source of credentials for S3, by its name in Hadoop."),
            new Offer("fs.oss.endpoint", "The endpoint of Alibaba's OSS, such as oss-cn-hangzhou.aliyuncs.com."),
            new Offer("fs.oss.accessKeyId", "The access key for OSS."),
            new Offer("fs.oss.accessKeySecret", "The secret key for OSS."),
            new Offer("fs.oss.securityToken", "The token that comes with temporary keys for OSS."),
            new Offer("fs.obs.endpoint", "The endpoint of Huawei's OBS."),
            new Offer("fs.obs.access.key", "The access key for OBS."),
            new Offer("fs.obs.secret.key", "The secret key for OBS."),
            new Offer("fs.cosn.bucket.region", "The region of the bucket on Tencent's COS."),
            new Offer("fs.cosn.userinfo.secretId", "The access key for COS."),
            new Offer("fs.cosn.userinfo.secretKey", "The secret key for COS."),
            new Offer("fs.gs.auth.service.account.json.keyfile", "The key file of a service account for GCS."),
            new Offer(StorageProperties.HADOOP_CONF_DIR, "The folder with core-site.xml and hdfs-site.xml."),
            new Offer(
                    StorageProperties.SINGLE_WRITER,
                    "If true, allows writing to a store that cannot keep writers apart."));

    private record Offer(String name, String description, List<String> choices) {
        Offer(String name, String description) {
            this(name, description, description.startsWith("If true") ? List.of("false", "true") : List.of());
        }

        DriverPropertyInfo with(@Nullable String value) {
            DriverPropertyInfo info = new DriverPropertyInfo(name, value);
            info.description = description;
            info.choices = choices.isEmpty() ? null : choices.toArray(String[]::new);
            return info;
        }
    }

    private OfferedProperties() {}

    static DriverPropertyInfo[] describe(Map<String, String> given) {
        SessionSettings settings = SessionSettings.of(given);
        List<DriverPropertyInfo> all = new ArrayList<>();
        for (SessionSettings.Key key : SessionSettings.Key.values()) {
            all.add(new Offer(key.spelling(), key.description()).with(settings.text(key)));
        }
        Presentation.PROPERTIES.forEach(property -> all.add(new Offer(property.getKey(), property.getValue())
                .with(given.getOrDefault(property.getKey(), "false"))));
        OUTSIDE.forEach(offer -> all.add(offer.with(null)));
        return all.toArray(DriverPropertyInfo[]::new);
    }

    /** The names of those that are for catalogs and stores. */
    static Stream<String> outsideNames() {
        return OUTSIDE.stream().map(Offer::name);
    }
}
