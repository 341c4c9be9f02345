package dev.skiff.storage.codec;

import java.io.IOException;
import java.io.InputStream;
import org.brotli.dec.BrotliInputStream;

/** A class of its own, so that verifying {@link BlockCodec} loads nothing of the decoder. */
final class Brotli {
    private Brotli() {}

    static InputStream decompress(InputStream stored) throws IOException {
        return new BrotliInputStream(stored);
    }
}
