package dev.skiff.storage.format.orc;

import dev.skiff.storage.fs.InputFile;
import java.io.OutputStream;
import java.net.URI;
import java.util.Objects;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.FSInputStream;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.permission.FsPermission;
import org.apache.hadoop.util.Progressable;
import org.jspecify.annotations.Nullable;

/** A file that is open already, as the Hadoop file system that ORC asks for. It needs no Hadoop set-up. */
final class OneFileSystem extends FileSystem {
    /** Stands for the file: not every name of ours is a valid path for Hadoop. */
    static final Path FILE = new Path("/orc");

    private final @Nullable InputFile input;
    private final @Nullable OutputStream output;

    OneFileSystem(InputFile input) {
        this.input = input;
        this.output = null;
    }

    OneFileSystem(OutputStream output) {
        this.input = null;
        this.output = output;
    }

    @Override
    public FSDataInputStream open(Path path, int bufferSize) {
        return new FSDataInputStream(new Input(Objects.requireNonNull(input)));
    }

    @Override
    public FSDataInputStream open(Path path) {
        return open(path, 0);
    }

    @Override
    public FSDataOutputStream create(
            Path path,
            FsPermission permission,
            boolean overwrite,
            int bufferSize,
            short replication,
            long blockSize,
            @Nullable Progressable progress) {
        return create(path, overwrite, bufferSize, replication, blockSize);
    }

    @Override
    public FSDataOutputStream create(Path path, boolean overwrite, int bufferSize, short replication, long blockSize) {
        return new FSDataOutputStream(Objects.requireNonNull(output), null);
    }

    @Override
    public FileStatus getFileStatus(Path path) {
        return new FileStatus(Objects.requireNonNull(input).size(), false, 1, 0, 0, path);
    }

    @Override
    public URI getUri() {
        return URI.create("skiff:///");
    }

    @Override
    public Path getWorkingDirectory() {
        return FILE.getParent();
    }

    @Override
    public void setWorkingDirectory(Path folder) {
        throw new UnsupportedOperationException();
    }

    @Override
    public FSDataOutputStream append(Path path, int bufferSize, Progressable progress) {
        throw new UnsupportedOperationException();
    }

    @Override
    public boolean rename(Path from, Path to) {
        throw new UnsupportedOperationException();
    }

    @Override
    public boolean delete(Path path, boolean recursive) {
        throw new UnsupportedOperationException();
    }

    @Override
    public FileStatus[] listStatus(Path path) {
        throw new UnsupportedOperationException();
    }

    @Override
    public boolean mkdirs(Path path, FsPermission permission) {
        throw new UnsupportedOperationException();
    }

    /** Closing it leaves the file open for the other columns. */
    private static final class Input extends FSInputStream {
        private final InputFile file;
        private long position;

        Input(InputFile file) {
            this.file = file;
        }

        @Override
        public void seek(long target) {
            position = target;
        }

        @Override
        public long getPos() {
            return position;
        }

        @Override
        public boolean seekToNewSource(long target) {
            return false;
        }

        @Override
        public int read() {
            return position < file.size() ? file.read(position++, 1)[0] & 0xff : -1;
        }

        @Override
        public int read(byte[] target, int offset, int length) {
            int count = (int) Math.min(length, file.size() - position);
            if (count <= 0) {
                return length == 0 ? 0 : -1;
            }
            file.readFully(position, target, offset, count);
            position += count;
            return count;
        }
    }
}
