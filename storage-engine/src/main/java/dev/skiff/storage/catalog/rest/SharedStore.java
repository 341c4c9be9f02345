package dev.skiff.storage.catalog.rest;

import dev.skiff.storage.fs.FileIo;
import dev.skiff.storage.fs.ForwardingFileIo;
import dev.skiff.storage.fs.InputFile;
import dev.skiff.storage.fs.Location;
import java.io.FilterOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;

/** The file systems for one set of keys. It knows when it is in use, so that it can be closed once it is not. */
final class SharedStore extends ForwardingFileIo {
    private final FileIo io;
    private final AtomicInteger openFiles = new AtomicInteger();
    private volatile long usedAtNanos = System.nanoTime();

    SharedStore(FileIo io) {
        this.io = io;
    }

    void touch() {
        usedAtNanos = System.nanoTime();
    }

    boolean isIdleFor(Duration time) {
        return openFiles.get() == 0 && System.nanoTime() - usedAtNanos > time.toNanos();
    }

    @Override
    protected FileIo next(Location location) {
        touch();
        return io;
    }

    @Override
    public InputFile open(Location file, long size) {
        InputFile input = super.open(file, size);
        Runnable release = hold();
        return new InputFile() {
            @Override
            public Location location() {
                return input.location();
            }

            @Override
            public long size() {
                return input.size();
            }

            @Override
            public void readFully(long position, byte[] target, int offset, int length) {
                input.readFully(position, target, offset, length);
            }

            @Override
            public void close() {
                release.run();
                input.close();
            }
        };
    }

    @Override
    public OutputStream create(Location file) {
        OutputStream output = super.create(file);
        Runnable release = hold();
        return new FilterOutputStream(output) {
            @Override
            public void write(byte[] bytes, int offset, int length) throws IOException {
                output.write(bytes, offset, length);
            }

            @Override
            public void close() throws IOException {
                try {
                    output.close();
                } finally {
                    release.run();
                }
            }
        };
    }

    @Override
    public void close() {
        io.close();
    }

    private Runnable hold() {
        openFiles.incrementAndGet();
        AtomicBoolean held = new AtomicBoolean(true);
        return () -> {
            touch();
            if (held.getAndSet(false)) {
                openFiles.decrementAndGet();
            }
        };
    }
}
