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
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * The properties for one bucket, by the names that Paimon and Hadoop have for its store. They start with the scheme, with
 * or without {@code fs.}; case does not count, and - stands for a dot. The bucket's own beat the general ones, and the
 * connection's beat those of Hadoop's site files. Each is followed, harmless or refused, and none counts for another store.
 */
public final class S3Properties {
    private static final String BUCKET = "bucket.";

    private static final String FOLLOWED = "impl|endpoint|region|path.style.access|connection.ssl.enabled"
            + "|(access|secret).key|session.token|list.version|multiobjectdelete.enable";

    /** They tune Hadoop's clients, and bear neither on what is stored nor on where or as whom. */
    private static final String HARMLESS = "(impl|connection|threads|executor|max|attempts|retry|socket|fast|multipart"
            + "|multiobjectdelete|block|buffer|readahead|experimental|prefetch|vectored|input|paging|list|committer"
            + "|directory|change|etag|user.agent|audit|performance|downgrade|ssl.channel|checksum|bucket.probe"
            + "|assumed.role.session.duration|upload|download|read|write|copy|delete|tmp|memory|idle|maxretries"
            + "|(upload|copy)_thread_pool|signatureversion|cname|userinfo.appid|project.id|working.dir|inputstream"
            + "|outputstream|fadvise|http|batch|glob|rewrite|status|implicit|application.name)(\\..*)?";

    /** To ignore one would store data otherwise than asked, reach it by another way, or act as someone else. */
    private static final Pattern REFUSED = Pattern.compile("(.*\\.)?(encryption|sse|cse|kms|proxy|acl|signer|signers"
            + "|signing|delegation|accesspoint|grants|assumed|credentials?|requester|storage.class|header|auth"
            + "|security|trash)(\\..*)?|endpoint.fips|accesskeyid|accesskeysecret|securitytoken");

    private static final String IDENTITY = "(access|secret).key|session.token|.*credentials.provider|auth\\..*";

    private final Provider provider;
    private final Map<String, String> values;

    S3Properties(Provider provider, String bucket, StorageProperties properties) {
        this.provider = provider;
        List<File> sites = properties.hadoopSiteFiles();
        Map<String, String> ofSites =
                sites.isEmpty() ? Map.of() : HadoopSetup.siteSettings(sites, provider.hadoopPrefix());
        values = merged(bucket, List.of(ofSites, properties.values()));
        Map<String, String> own = merged(bucket, List.of(properties.values()));
        // The site files' keys are not meant for a server that the connection, or its catalog, names with keys of its
        // own.
        if (own.containsKey("access.key")
                && own.containsKey("endpoint")
                && own.get("endpoint").equals(values.get("endpoint"))) {
            values.keySet().removeIf(name -> name.matches(IDENTITY));
            own.forEach(values::putIfAbsent);
        }
        values.forEach((name, value) -> {
            if (isRefused(provider, name) && !value.matches("(?i)false|disabled|")) {
                throw unsupported(name, "");
            }
        });
    }

    private Map<String, String> merged(String bucket, List<Map<String, String>> weakestFirst) {
        Map<String, String> merged = new HashMap<>();
        for (String scope : List.of("", BUCKET + bucket + ".")) {
            for (Map<String, String> source : weakestFirst) {
                new TreeMap<>(source)
                        .forEach((name, value) -> withoutPrefix(provider, name)
                                .filter(rest -> scope.isEmpty()
                                        ? !plain(provider, rest).startsWith(BUCKET)
                                        : rest.startsWith(scope))
                                .ifPresent(rest ->
                                        merged.put(plain(provider, rest.substring(scope.length())), value.strip())));
            }
        }
        return merged;
    }

    /** Whether the property is for one of the object stores. */
    public static boolean isForStore(String name) {
        return Arrays.stream(Provider.values())
                .anyMatch(provider -> withoutPrefix(provider, name).isPresent());
    }

    /** Whether a store's property is followed, harmless or refused. Any other is most likely misspelt. */
    public static boolean isKnown(String name) {
        return Arrays.stream(Provider.values())
                .anyMatch(provider -> withoutPrefix(provider, name)
                        .filter(rest -> isKnown(provider, rest))
                        .isPresent());
    }

    private static boolean isKnown(Provider provider, String rest) {
        // A bucket's name may have dots, so it can end at any of them.
        return IntStream.range(0, rest.length())
                .filter(start -> start == 0 || (rest.startsWith(BUCKET) && rest.charAt(start - 1) == '.'))
                .mapToObj(start -> plain(provider, rest.substring(start)))
                .anyMatch(name ->
                        isAccepted(provider, name) || REFUSED.matcher(name).matches());
    }

    private static boolean isAccepted(Provider provider, String name) {
        return name.matches(FOLLOWED + "|" + provider.ownProperties + "|" + HARMLESS);
    }

    private static boolean isRefused(Provider provider, String name) {
        return REFUSED.matcher(name).matches() && !isAccepted(provider, name);
    }

    private static Optional<String> withoutPrefix(Provider provider, String name) {
        String rest = name.replaceFirst("^((hadoop\\.)?fs\\.)?" + provider.schemes + "\\.", "");
        return rest.equals(name) ? Optional.empty() : Optional.of(rest);
    }

    /** One spelling for each property, so that the bucket's own wins whichever it uses. */
    private static String plain(Provider provider, String name) {
        return provider.spellings.entrySet().stream()
                .filter(spelling -> spelling.getValue().equalsIgnoreCase(name))
                .map(Map.Entry::getKey)
                .findFirst()
                .orElse(name)
                .toLowerCase(Locale.ROOT)
                .replace('-', '.')
                .replace("server.side.encryption", "encryption")
                .replaceFirst("(?<!sts\\.)(endpoint|userinfo)\\.region$", "region");
    }

    Provider provider() {
        return provider;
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
                .map(text -> StorageProperties.parseFlag(provider.property(name), text))
                .orElse(fallback);
    }

    /** The property's name for a message. */
    String quoted(String name) {
        String full = provider.property(name);
        return "'" + (provider == Provider.S3 ? full : full.replace(".encryption", ".server-side-encryption")) + "'";
    }

    /** Takes the secrets out of what a server or a library said. */
    String conceal(String text) {
        String rest = text;
        for (String name : List.of("secret.key", "session.token", "encryption.key")) {
            Optional<String> secret = find(name);
            // A very short one is also part of ordinary words.
            rest = secret.isPresent() && secret.get().length() >= 8 ? rest.replace(secret.get(), "***") : rest;
        }
        return rest;
    }

    SkiffException unsupported(String name, String detail) {
        return new SkiffException(
                ErrorCode.UNSUPPORTED,
                "Skiff cannot follow the property " + quoted(name) + detail
                        + ". To go on without it, set it to an empty text"
                        + (provider == Provider.S3 ? "" : "; or put the store's Hadoop file system on the class path"));
    }

    static SkiffException invalid(String message) {
        return new SkiffException(ErrorCode.INVALID_ARGUMENT, message);
    }
}
