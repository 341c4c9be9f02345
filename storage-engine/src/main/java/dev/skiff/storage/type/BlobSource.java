package dev.skiff.storage.type;

import java.io.InputStream;

/** Where the bytes of a {@link BlobValue.Range} are: a file system, or a temporary file. */
public interface BlobSource {
    /** A stream of exactly that many bytes of the file, which the caller closes. */
    InputStream openRange(String file, long fileSize, long offset, long length);
}
