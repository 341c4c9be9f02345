package dev.skiff.storage.fs.s3;

import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.fs.InputFile;
import dev.skiff.storage.fs.Location;
import java.io.EOFException;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicReference;
import software.amazon.awssdk.core.ResponseInputStream;
import software.amazon.awssdk.services.s3.model.GetObjectResponse;
import software.amazon.awssdk.services.s3.model.S3Exception;

/** An object whose size is known. Opening it asks nothing, and each read is one ranged GET.
 *
 * @param version the entity tag of the first answer, which tells if the object is replaced between two reads
 */
record S3InputFile(Requests requests, ObjectName name, long size, AtomicReference<String> version)
        implements InputFile {
    private static final int RANGE_NOT_SATISFIABLE = 416;

    @Override
    public Location location() {
        return name.location();
    }

    @Override
    public void readFully(long position, byte[] target, int offset, int length) {
        String range = "bytes=" + position + "-" + (position + length - 1);
        boolean whole = length == 0
                || requests.send("read", name, client -> {
                    try (ResponseInputStream<GetObjectResponse> body = client.getObject(
                            get -> get.bucket(name.bucket()).key(name.key()).range(range))) {
                        String tag = Objects.requireNonNullElse(body.response().eTag(), "");
                        if (!version.compareAndSet(null, tag) && !tag.equals(version.get())) {
                            body.abort();
                            throw new SkiffException(
                                    ErrorCode.IO_ERROR, "Cannot read " + location() + ": it was replaced meanwhile");
                        }
                        Long sent = body.response().contentLength();
                        if (sent != null && sent != length) {
                            body.abort();
                            return false;
                        }
                        if (body.readNBytes(target, offset, length) < length) {
                            throw new EOFException("the connection was cut");
                        }
                        return true;
                    } catch (S3Exception e) {
                        if (e.statusCode() == RANGE_NOT_SATISFIABLE) {
                            return false;
                        }
                        throw e;
                    }
                });
        if (!whole) {
            throw new SkiffException(
                    ErrorCode.CORRUPT_FILE,
                    "The file " + location() + " is cut off: it does not have its " + size + " bytes");
        }
    }

    @Override
    public void close() {}
}
