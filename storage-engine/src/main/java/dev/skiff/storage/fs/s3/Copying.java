package dev.skiff.storage.fs.s3;

import dev.skiff.storage.error.SkiffException;

/** Has the store copy an object, in parts if it is too large for one request. */
final class Copying {
    /** One request copies up to 5 GB on S3, but only this much on OSS. */
    private static final long LARGEST_COPY = 1L << 30;

    private static final long COPIED_PART = 256L << 20;
    private static final int MAX_PARTS = 10_000;

    private final Provider provider;
    private final Requests requests;

    Copying(Provider provider, Requests requests) {
        this.provider = provider;
        this.requests = requests;
    }

    void copy(ObjectName from, ObjectName to) {
        long size = provider.abilities.contains(Provider.Ability.PART_COPY)
                ? requests.head(from).contentLength()
                : 0;
        if (size <= LARGEST_COPY) {
            requests.send(
                    "copy",
                    from,
                    client -> client.copyObject(copy -> copy.sourceBucket(from.bucket())
                            .sourceKey(from.key())
                            .destinationBucket(to.bucket())
                            .destinationKey(to.key())));
            return;
        }
        long part = Math.max(COPIED_PART, size / MAX_PARTS + 1);
        Upload upload = new Upload(requests, to);
        try {
            for (long start = 0; start < size; start += part) {
                upload.addCopy(from, start, Math.min(part, size - start));
            }
            upload.complete();
        } catch (SkiffException e) {
            upload.abandon(e);
            throw e;
        }
    }
}
