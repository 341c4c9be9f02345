package dev.skiff.storage.fs.s3;

import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.services.s3.model.CommonPrefix;
import software.amazon.awssdk.services.s3.model.ListObjectsResponse;
import software.amazon.awssdk.services.s3.model.ListObjectsV2Response;
import software.amazon.awssdk.services.s3.model.S3Object;

/** Lists the keys of a bucket, in the version of the request that its store has. */
final class Listing {
    private final Requests requests;
    private final Failures failures;
    private final boolean secondVersion;

    /** @param next where the following page starts, if there is one */
    record Page(
            List<S3Object> objects,
            List<CommonPrefix> folders,
            @Nullable String next) {}

    /** @param delimiter null to list at any depth */
    record Query(ObjectName name, String prefix, @Nullable String delimiter, int pageKeys) {}

    Listing(S3Properties properties, Requests requests, Failures failures) {
        this.requests = requests;
        this.failures = failures;
        secondVersion = properties
                .find("list.version")
                .map(version -> !version.equals("1"))
                .orElse(properties.provider().abilities.contains(Provider.Ability.LISTING_V2));
    }

    /** Hands over the pages for as long as the reader wants more. */
    void walk(Query query, Predicate<Page> reader) {
        String start = null;
        do {
            Page page = secondVersion ? byToken(query, start) : byMarker(query, start);
            start = reader.test(page) ? page.next() : null;
        } while (start != null);
    }

    private Page byToken(Query query, @Nullable String token) {
        ListObjectsV2Response page = requests.send(
                "list",
                query.name(),
                client -> client.listObjectsV2(list -> list.bucket(query.name().bucket())
                        .prefix(query.prefix())
                        .delimiter(query.delimiter())
                        .maxKeys(query.pageKeys())
                        .continuationToken(token)));
        return new Page(
                page.contents(),
                page.commonPrefixes(),
                next(query, page.name(), page.isTruncated(), page.nextContinuationToken()));
    }

    private Page byMarker(Query query, @Nullable String marker) {
        ListObjectsResponse page = requests.send(
                "list",
                query.name(),
                client -> client.listObjects(list -> list.bucket(query.name().bucket())
                        .prefix(query.prefix())
                        .delimiter(query.delimiter())
                        .maxKeys(query.pageKeys())
                        .marker(marker)));
        // Without a delimiter, a store need not name the marker, which is then the last key.
        String last = page.nextMarker() == null && page.hasContents() && query.delimiter() == null
                ? page.contents().get(page.contents().size() - 1).key()
                : page.nextMarker();
        return new Page(page.contents(), page.commonPrefixes(), next(query, page.name(), page.isTruncated(), last));
    }

    /** A listing that ended early without a word would pass for a table with fewer files. */
    private @Nullable String next(
            Query query, @Nullable String bucket, @Nullable Boolean truncated, @Nullable String start) {
        if (bucket == null && truncated == null) {
            throw failures.misunderstood(query.name(), "does not answer as an object store", "endpoint");
        }
        if (!Boolean.TRUE.equals(truncated)) {
            return null;
        }
        if (start == null || start.isEmpty()) {
            throw failures.misunderstood(query.name(), "does not say where its listing goes on", "list.version");
        }
        return start;
    }
}
