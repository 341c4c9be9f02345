package dev.skiff.storage.fs.s3;

import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.fs.SecretDigest;
import dev.skiff.storage.fs.StorageProperties;
import dev.skiff.storage.fs.hadoop.HadoopSetup;
import java.io.File;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * The properties for one bucket, by the names of Hadoop's S3A, as in Paimon: they may start with {@code s3.}, {@code s3a.}
 * or {@code fs.s3a.}, and - stands for a dot. The bucket's own beat the general ones, and the connection's beat those of
 * Hadoop's site files. Each is followed, harmless or refused.
 */
public final class S3Properties {
    private static final Pattern PREFIX = Pattern.compile("^((hadoop\\.)?fs\\.)?s3a?\\.");
    private static final String BUCKET = "bucket.";

    private static final String FOLLOWED = "endpoint|region|path.style.access|connection.ssl.enabled"
            + "|(access|secret).key|session.token|aws.credentials.provider|encryption.(algorithm|key)"
            + "|assumed.role.(arn|session.name|external.id|policy|credentials.provider|sts.endpoint(.region)?)";

    /** They tune Hadoop's client, and bear neither on what is stored nor on where or as whom. */
    private static final String HARMLESS = "(impl|connection|threads|executor|max|attempts|retry|socket|fast|multipart"
            + "|multiobjectdelete|block|buffer|readahead|experimental|prefetch|vectored|input|paging|list|committer"
            + "|directory|change|etag|user.agent|audit|performance|downgrade|ssl.channel|checksum|bucket.probe"
            + "|assumed.role.session.duration)(\\..*)?";

    /** To ignore one would store data otherwise than asked, reach it by another way, or act as someone else. */
    private static final String REFUSED = "(.*\\.)?(encryption|sse|cse|kms|proxy|acl|signer|signers|signing|delegation"
            + "|accesspoint|grants|assumed|credentials?|requester|storage.class|header)(\\..*)?"
            + "|endpoint.fips|accessKeyId|accessKeySecret|securityToken";

    private final Map<String, String> values = new HashMap<>();

    S3Properties(String bucket, StorageProperties properties) {
        List<File> sites = properties.hadoopSiteFiles();
        List<Map<String, String>> sources =
                List.of(sites.isEmpty() ? Map.of() : HadoopSetup.siteSettings(sites, "fs.s3a."), properties.values());
        for (String scope : List.of("", BUCKET + bucket + ".")) {
            sources.forEach(source -> source.forEach((name, value) -> {
                String rest = PREFIX.matcher(name).replaceFirst("");
                if (isForS3(name) && (scope.isEmpty() ? !rest.startsWith(BUCKET) : rest.startsWith(scope))) {
                    values.put(plain(rest.substring(scope.length())), value.strip());
                }
            }));
        }
        values.forEach((name, value) -> {
            if (name.matches(REFUSED) && !name.matches(FOLLOWED + "|" + HARMLESS) && !value.matches("(?i)false|")) {
                throw new SkiffException(
                        ErrorCode.UNSUPPORTED,
                        "Skiff cannot follow the property 's3." + name
                                + "'. To go on without it, set it to an empty text");
            }
        });
    }

    public static boolean isForS3(String name) {
        return PREFIX.matcher(name).find();
    }

    /** Whether a property for S3 is followed, harmless or refused. Any other is most likely misspelt. */
    public static boolean isKnown(String name) {
        return plain(PREFIX.matcher(name).replaceFirst(""))
                .matches("(bucket\\..+\\.)?(" + String.join("|", FOLLOWED, HARMLESS, REFUSED) + ")");
    }

    /** One spelling for each property, so that the bucket's own wins whichever it uses. */
    private static String plain(String name) {
        return name.replace('-', '.')
                .replace("server.side.encryption", "encryption")
                .replaceFirst("(?<!sts\\.)endpoint\\.region$", "region");
    }

    /** The value of the first of the names that has one. */
    Optional<String> find(String... names) {
        return Arrays.stream(names)
                .map(values::get)
                .filter(Objects::nonNull)
                .filter(value -> !value.isEmpty())
                .findFirst();
    }

    SecretDigest digest() {
        return SecretDigest.of(values);
    }

    boolean flag(String name, boolean fallback) {
        return find(name)
                .map(text -> StorageProperties.parseFlag("s3." + name, text))
                .orElse(fallback);
    }

    static SkiffException invalid(String message) {
        return new SkiffException(ErrorCode.INVALID_ARGUMENT, message);
    }
}
