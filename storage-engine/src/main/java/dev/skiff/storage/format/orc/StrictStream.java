package dev.skiff.storage.format.orc;

import java.io.EOFException;
import java.io.IOException;
import java.util.function.Consumer;
import org.apache.orc.impl.InStream;
import org.apache.orc.impl.PositionProvider;
import org.apache.orc.storage.common.io.DiskRangeList;

/** A stream that fails at its end. ORC's decoders take the usual -1 for data, or wait for more in a loop that never ends. */
final class StrictStream extends InStream {
    private final InStream source;

    StrictStream(InStream source) {
        super(source, 0, 0);
        this.source = source;
    }

    @Override
    public int read() throws IOException {
        return checked(source.read());
    }

    @Override
    public int read(byte[] target, int from, int count) throws IOException {
        return count == 0 ? 0 : checked(source.read(target, from, count));
    }

    @Override
    public int available() throws IOException {
        return source.available();
    }

    @Override
    public void seek(PositionProvider index) throws IOException {
        source.seek(index);
    }

    @Override
    public void changeIv(Consumer<byte[]> modifier) {
        source.changeIv(modifier);
    }

    @Override
    public void close() {
        source.close();
    }

    @Override
    protected void setCurrent(DiskRangeList range, boolean isJump) {
        throw new UnsupportedOperationException();
    }

    private static int checked(int result) throws EOFException {
        if (result < 0) {
            throw new EOFException("a stream ends before its values do");
        }
        return result;
    }
}
