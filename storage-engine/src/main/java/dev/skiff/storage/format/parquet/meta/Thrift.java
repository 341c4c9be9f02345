package dev.skiff.storage.format.parquet.meta;

import dev.skiff.storage.format.Corruption;
import java.io.ByteArrayInputStream;
import shaded.parquet.org.apache.thrift.TBase;
import shaded.parquet.org.apache.thrift.TException;
import shaded.parquet.org.apache.thrift.protocol.TCompactProtocol;
import shaded.parquet.org.apache.thrift.transport.TIOStreamTransport;

/** Parses Parquet's structures. The library's own entry points would allocate whatever a damaged length asks for. */
public final class Thrift {
    private Thrift() {}

    /** Fills the structure, and returns the number of bytes that it took. */
    public static int read(TBase<?, ?> structure, byte[] data, int from, int length) {
        try {
            ByteArrayInputStream input = new ByteArrayInputStream(data, from, length);
            structure.read(new TCompactProtocol(new TIOStreamTransport(input), length, length));
            return length - input.available();
        } catch (TException | RuntimeException | StackOverflowError e) {
            Corruption unreadable = new Corruption("its " + structure.getClass().getSimpleName() + " cannot be parsed");
            unreadable.initCause(e);
            throw unreadable;
        }
    }

    static <T extends TBase<?, ?>> T parse(T structure, byte[] data) {
        read(structure, data, 0, data.length);
        return structure;
    }
}
