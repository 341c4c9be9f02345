package dev.skiff.storage.fs.hadoop;

import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.fs.InputFile;
import dev.skiff.storage.fs.Location;
import org.apache.hadoop.fs.FSDataInputStream;

/** An open file of a Hadoop file system. */
record HadoopInputFile(Location location, long size, FSDataInputStream input) implements InputFile {
    @Override
    public void readFully(long position, byte[] target, int offset, int length) {
        HadoopCalls.perform("read", location, () -> {
            for (int done = 0; done < length; ) {
                int count = input.read(position + done, target, offset + done, length - done);
                if (count < 0) {
                    throw new SkiffException(
                            ErrorCode.CORRUPT_FILE,
                            "The file " + location + " is cut off: it does not have its " + size + " bytes");
                }
                done += count;
            }
        });
    }

    @Override
    public void close() {
        HadoopCalls.perform("close", location, input::close);
    }
}
