package dev.skiff.storage.fs.s3;

import dev.skiff.storage.fs.Location;
import dev.skiff.storage.fs.StorageProperties;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicInteger;
import software.amazon.awssdk.services.s3.model.S3Exception;

/** Creates objects whose name must be free, and finds out whether the store can do that at all. */
final class ConditionalWrites {
    private static final int PRECONDITION_FAILED = 412;
    private static final int NOT_IMPLEMENTED = 501;
    private static final String WRITER_KEY = "skiff-write";

    private final Requests requests;
    private boolean proven;

    ConditionalWrites(Requests requests) {
        this.requests = requests;
    }

    /** Some stores accept the condition and ignore it, so it is tried on a scratch object beside the first file
     * written. AWS is no exception, since the environment and profiles can name another endpoint.
     */
    synchronized void checkSupported(Location file) {
        if (proven) {
            return;
        }
        Location folder = ObjectName.of(file).key().isEmpty() ? file : file.parent();
        ObjectName probe = ObjectName.of(folder.resolve(".skiff-probe." + UUID.randomUUID() + ".tmp"));
        proven = create(probe, new byte[1]) && !create(probe, new byte[1]);
        requests.send(
                "delete",
                probe,
                client -> client.deleteObject(
                        delete -> delete.bucket(probe.bucket()).key(probe.key())));
        if (!proven) {
            throw unsupported(file);
        }
    }

    /**
     * An attempt whose answer was lost may have landed, and the next is then refused by our own object. So each object
     * carries a token of its write.
     */
    boolean create(ObjectName name, byte[] content) {
        String token = UUID.randomUUID().toString();
        AtomicInteger attempts = new AtomicInteger();
        return requests.send("write", name, client -> {
            boolean isFirst = attempts.getAndIncrement() == 0;
            try {
                client.putObject(
                        put -> put.bucket(name.bucket())
                                .key(name.key())
                                .ifNoneMatch("*")
                                .metadata(Map.of(WRITER_KEY, token)),
                        S3Output.body(content, content.length));
                return true;
            } catch (S3Exception e) {
                if (e.statusCode() == NOT_IMPLEMENTED) {
                    throw unsupported(name.location());
                }
                if (e.statusCode() != PRECONDITION_FAILED) {
                    throw e;
                }
                // Stores differ in the case that they give the key back in.
                return !isFirst
                        && client.headObject(head -> head.bucket(name.bucket()).key(name.key()))
                                .metadata()
                                .containsValue(token);
            }
        });
    }

    private static RuntimeException unsupported(Location file) {
        return StorageProperties.needsSingleWriter(file, "the store does not honour If-None-Match");
    }
}
