package dev.skiff.storage.format.avro;

import java.io.IOException;
import org.apache.avro.io.Encoder;

/** Writes the rows of one vector. */
@FunctionalInterface
interface ValueEncoder {
    void write(int row, Encoder out) throws IOException;
}
