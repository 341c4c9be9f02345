package dev.skiff.storage.fs.s3;

import dev.skiff.storage.error.SkiffException;
import java.util.ArrayList;
import java.util.List;
import software.amazon.awssdk.services.s3.model.CompletedPart;
import software.amazon.awssdk.services.s3.model.S3Exception;

/** An object that is made of parts. It appears, whole, when it is completed. */
final class Upload {
    private final Requests requests;
    private final ObjectName name;
    private final String id;
    private final List<CompletedPart> parts = new ArrayList<>();
    private long size;

    Upload(Requests requests, ObjectName name) {
        this.requests = requests;
        this.name = name;
        id = requests.send(
                        "write",
                        name,
                        client -> client.createMultipartUpload(
                                start -> start.bucket(name.bucket()).key(name.key())))
                .uploadId();
    }

    void add(byte[] bytes, int length) {
        addPart(
                length,
                client -> client.uploadPart(
                                part -> part.bucket(name.bucket())
                                        .key(name.key())
                                        .uploadId(id)
                                        .partNumber(parts.size() + 1),
                                S3Output.body(bytes, length))
                        .eTag());
    }

    void addCopy(ObjectName source, long start, long length) {
        addPart(
                length,
                client -> client.uploadPartCopy(part -> part.sourceBucket(source.bucket())
                                .sourceKey(source.key())
                                .copySourceRange("bytes=" + start + "-" + (start + length - 1))
                                .destinationBucket(name.bucket())
                                .destinationKey(name.key())
                                .uploadId(id)
                                .partNumber(parts.size() + 1))
                        .copyPartResult()
                        .eTag());
    }

    void complete() {
        requests.send("write", name, client -> {
            try {
                client.completeMultipartUpload(end -> end.bucket(name.bucket())
                        .key(name.key())
                        .uploadId(id)
                        .multipartUpload(all -> all.parts(parts)));
            } catch (S3Exception e) {
                // An attempt whose answer was lost has ended the upload, if the object is there.
                if (!Requests.errorCode(e).equals("NoSuchUpload")
                        || client.headObject(head -> head.bucket(name.bucket()).key(name.key()))
                                        .contentLength()
                                != size) {
                    throw e;
                }
            }
            return name;
        });
    }

    /** The parts of an upload that is left open are charged for, and show in no listing. */
    void abandon(Throwable reason) {
        try {
            requests.send(
                    "abandon",
                    name,
                    client -> client.abortMultipartUpload(
                            abort -> abort.bucket(name.bucket()).key(name.key()).uploadId(id)));
        } catch (SkiffException e) {
            reason.addSuppressed(e);
        }
    }

    private void addPart(long length, Requests.Request<String> request) {
        String tag = requests.send("write", name, request);
        parts.add(CompletedPart.builder().partNumber(parts.size() + 1).eTag(tag).build());
        size += length;
    }
}
