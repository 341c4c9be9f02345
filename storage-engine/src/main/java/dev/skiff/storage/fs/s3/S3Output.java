package dev.skiff.storage.fs.s3;

import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import java.io.ByteArrayInputStream;
import java.io.OutputStream;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.core.sync.RequestBody;

/** A new object: one PUT if it is small, or else an upload in parts. It appears, whole, when the stream is closed. */
final class S3Output extends OutputStream {
    private static final int PART_BYTES = 8 << 20;

    private final Requests requests;
    private final ObjectName name;

    private byte[] buffer = new byte[0];
    private int size;
    private @Nullable Upload upload;
    private boolean ended;

    S3Output(Requests requests, ObjectName name) {
        this.requests = requests;
        this.name = name;
    }

    /** A body that is sent again from its start on each attempt, and is not copied. */
    static RequestBody body(byte[] content, int length) {
        return RequestBody.fromContentProvider(
                () -> new ByteArrayInputStream(content, 0, length), length, "application/octet-stream");
    }

    @Override
    public void write(int value) {
        write(new byte[] {(byte) value}, 0, 1);
    }

    @Override
    public void write(byte[] bytes, int offset, int length) {
        if (ended) {
            throw new SkiffException(ErrorCode.IO_ERROR, "Cannot write " + name.location() + ": its upload has ended");
        }
        for (int done = 0; done < length; ) {
            if (size == PART_BYTES) {
                abortingOnFailure(this::sendPart);
            }
            int count = Math.min(length - done, PART_BYTES - size);
            if (size + count > buffer.length) {
                buffer = Arrays.copyOf(buffer, Math.min(PART_BYTES, 2 * (size + count)));
            }
            System.arraycopy(bytes, offset + done, buffer, size, count);
            size += count;
            done += count;
        }
    }

    @Override
    public void close() {
        if (ended) {
            return;
        }
        if (upload == null) {
            ended = true;
            requests.send(
                    "write",
                    name,
                    client -> client.putObject(put -> put.bucket(name.bucket()).key(name.key()), body(buffer, size)));
        } else {
            abortingOnFailure(() -> sendPart().complete());
        }
        ended = true;
        buffer = new byte[0];
    }

    /** Ends the stream without making the object. */
    void abandon(Throwable reason) {
        if (!ended && upload != null) {
            upload.abandon(reason);
        }
        ended = true;
    }

    private Upload sendPart() {
        if (upload == null) {
            upload = new Upload(requests, name);
        }
        upload.add(buffer, size);
        size = 0;
        return upload;
    }

    private void abortingOnFailure(Runnable step) {
        try {
            step.run();
        } catch (SkiffException failure) {
            abandon(failure);
            throw failure;
        }
    }
}
