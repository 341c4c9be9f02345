package dev.skiff.storage.fs.s3;

import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.fs.StorageProperties;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.services.s3.model.S3Exception;

/** Creates objects whose name must be free, and finds out whether the store can do that at all. */
final class ConditionalWrites {
    private static final int PRECONDITION_FAILED = 412;
    private static final int NOT_IMPLEMENTED = 501;
    private static final String WRITER_KEY = "skiff-write";

    private final Provider provider;
    private final Requests requests;
    private final Deletion deletion;
    private Map.@Nullable Entry<String, String> proven;

    private enum Outcome {
        CREATED,
        TAKEN,
        NOT_UNDERSTOOD
    }

    ConditionalWrites(Provider provider, Requests requests, Deletion deletion) {
        this.provider = provider;
        this.requests = requests;
        this.deletion = deletion;
    }

    /**
     * The header that the store honours. Some accept one and ignore it, as OSS does in a bucket with versions, so it is tried
     * on a scratch object beside the first file written. AWS is no exception, since the environment and profiles can name
     * another endpoint.
     */
    synchronized Map.Entry<String, String> prove(ObjectName file) {
        if (proven == null) {
            proven = provider.conditions.stream()
                    .filter(condition -> holds(condition, file.scratch()))
                    .findFirst()
                    .orElseThrow(() -> unsupported(file));
        }
        return proven;
    }

    boolean create(ObjectName name, byte[] content) {
        Outcome outcome = put(name, content, prove(name));
        if (outcome == Outcome.NOT_UNDERSTOOD) {
            throw unsupported(name);
        }
        return outcome == Outcome.CREATED;
    }

    private boolean holds(Map.Entry<String, String> condition, ObjectName scratch) {
        boolean holds = put(scratch, new byte[1], condition) == Outcome.CREATED
                && put(scratch, new byte[1], condition) == Outcome.TAKEN;
        deletion.delete(scratch);
        return holds;
    }

    /**
     * An attempt whose answer was lost may have landed, and the next is then refused by our own object. So each object
     * carries a token of its write.
     */
    private Outcome put(ObjectName name, byte[] content, Map.Entry<String, String> condition) {
        String token = UUID.randomUUID().toString();
        AtomicInteger attempts = new AtomicInteger();
        return requests.send("write", name, client -> {
            boolean isFirst = attempts.getAndIncrement() == 0;
            try {
                client.putObject(
                        put -> put.bucket(name.bucket())
                                .key(name.key())
                                .overrideConfiguration(more -> more.putHeader(condition.getKey(), condition.getValue()))
                                .metadata(Map.of(WRITER_KEY, token)),
                        S3Output.body(content, content.length));
                return Outcome.CREATED;
            } catch (S3Exception e) {
                String code = Requests.errorCode(e);
                if (e.statusCode() == NOT_IMPLEMENTED || code.equals("NotImplemented")) {
                    return Outcome.NOT_UNDERSTOOD;
                }
                if (e.statusCode() != PRECONDITION_FAILED && !code.matches("(File|Object)AlreadyExists")) {
                    throw e;
                }
                // Stores differ in the prefix and the case that they give the key back in.
                boolean isOurs = !isFirst
                        && client.headObject(head -> head.bucket(name.bucket()).key(name.key()))
                                .sdkHttpResponse()
                                .headers()
                                .containsValue(List.of(token));
                return isOurs ? Outcome.CREATED : Outcome.TAKEN;
            }
        });
    }

    private SkiffException unsupported(ObjectName file) {
        return StorageProperties.needsSingleWriter(
                file.location(),
                provider.conditions.stream()
                                .map(Map.Entry::getKey)
                                .collect(Collectors.joining(" or ", "the store does not honour ", ""))
                        + (provider == Provider.S3 || provider == Provider.GCS
                                ? ""
                                : " (as in a bucket that keeps versions, or once did)"));
    }
}
