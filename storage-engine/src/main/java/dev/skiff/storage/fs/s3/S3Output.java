package dev.skiff.storage.fs.s3;

import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import java.io.ByteArrayInputStream;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.services.s3.model.CompletedPart;
import software.amazon.awssdk.services.s3.model.S3Exception;

/** A new object: one PUT if it is small, or else an upload in parts. It appears, whole, when the stream is closed. */
final class S3Output extends OutputStream {
    private static final int PART_BYTES = 8 << 20;

    private final Requests requests;
    private final ObjectName name;
    private final List<CompletedPart> parts = new ArrayList<>();
    private byte[] buffer = new byte[0];
    private int size;
    private @Nullable String upload;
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
        ended = true;
        if (upload == null) {
            requests.send(
                    "write",
                    name,
                    client -> client.putObject(put -> put.bucket(name.bucket()).key(name.key()), body(buffer, size)));
        } else {
            abortingOnFailure(this::sendPart);
            abortingOnFailure(this::complete);
        }
        buffer = new byte[0];
    }

    private void sendPart() {
        if (upload == null) {
            upload = requests.send(
                            "write",
                            name,
                            client -> client.createMultipartUpload(
                                    start -> start.bucket(name.bucket()).key(name.key())))
                    .uploadId();
        }
        int number = parts.size() + 1;
        String tag = requests.send(
                        "write",
                        name,
                        client -> client.uploadPart(
                                part -> part.bucket(name.bucket())
                                        .key(name.key())
                                        .uploadId(upload)
                                        .partNumber(number),
                                body(buffer, size)))
                .eTag();
        parts.add(CompletedPart.builder().partNumber(number).eTag(tag).build());
        size = 0;
    }

    private void complete() {
        requests.send("write", name, client -> {
            try {
                return client.completeMultipartUpload(end -> end.bucket(name.bucket())
                        .key(name.key())
                        .uploadId(upload)
                        .multipartUpload(all -> all.parts(parts)));
            } catch (S3Exception e) {
                if (!Requests.errorCode(e).equals("NoSuchUpload")) {
                    throw e;
                }
                // An attempt whose answer was lost has ended the upload, if the object is there.
                return client.headObject(head -> head.bucket(name.bucket()).key(name.key()));
            }
        });
    }

    /** The parts of an upload that is left open are charged for, and show in no listing. */
    private void abortingOnFailure(Runnable step) {
        try {
            step.run();
        } catch (SkiffException failure) {
            ended = true;
            try {
                if (upload != null) {
                    requests.send(
                            "abandon",
                            name,
                            client -> client.abortMultipartUpload(abort ->
                                    abort.bucket(name.bucket()).key(name.key()).uploadId(upload)));
                }
            } catch (SkiffException e) {
                failure.addSuppressed(e);
            }
            throw failure;
        }
    }
}
