package dev.skiff.storage.fs.hadoop;

import dev.skiff.storage.fs.Location;
import java.io.OutputStream;
import org.apache.hadoop.fs.FSDataOutputStream;

/** A new file of a Hadoop file system. Closing it alone would leave its blocks in the memory of the data nodes. */
final class HadoopOutput extends OutputStream {
    private final Location file;
    private final FSDataOutputStream out;
    private boolean closed;

    HadoopOutput(Location file, FSDataOutputStream out) {
        this.file = file;
        this.out = out;
    }

    @Override
    public void write(int value) {
        HadoopCalls.perform("write", file, () -> out.write(value));
    }

    @Override
    public void write(byte[] bytes, int offset, int length) {
        HadoopCalls.perform("write", file, () -> out.write(bytes, offset, length));
    }

    @Override
    public void close() {
        if (closed) {
            return;
        }
        closed = true;
        HadoopCalls.perform("write", file, () -> {
            try (out) {
                if (out.hasCapability("hsync")) {
                    out.hsync();
                }
            }
        });
    }
}
