package dev.skiff.storage.format.avro;

import dev.skiff.storage.vector.VectorBuilder;
import java.io.IOException;

/** Appends the next value of a block to a builder of the type that the decoder was made for. */
@FunctionalInterface
interface AvroValueDecoder {
    void read(BlockInput input, VectorBuilder out) throws IOException;
}
