package dev.skiff.storage.codec;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.util.zip.DataFormatException;
import java.util.zip.Deflater;
import java.util.zip.DeflaterOutputStream;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;
import java.util.zip.Inflater;
import java.util.zip.InflaterInputStream;

/** The JDK's streams of gzip and of bare deflate, with their arrays copied to a {@link NativeRoom} for each step. */
public final class Zlib {
    private static final int BUFFER_BYTES = 32 * 1024;

    private Zlib() {}

    static InputStream gunzip(InputStream stored) throws IOException {
        return new GZIPInputStream(stored, BUFFER_BYTES) {
            {
                inf.end();
                inf = new CopyingInflater(false);
            }
        };
    }

    static OutputStream gzip(OutputStream stored) throws IOException {
        return new GZIPOutputStream(stored, BUFFER_BYTES) {
            {
                def.end();
                def = new CopyingDeflater(Deflater.DEFAULT_COMPRESSION, false);
            }
        };
    }

    public static InputStream inflate(InputStream stored) {
        return inflate(stored, false);
    }

    /** A wrapped stream has zlib's header and checksum. */
    static InputStream inflate(InputStream stored, boolean wrapped) {
        return new InflaterInputStream(stored, new CopyingInflater(wrapped), BUFFER_BYTES) {
            @Override
            public void close() throws IOException {
                inf.end();
                super.close();
            }
        };
    }

    static OutputStream deflate(OutputStream stored, int level, boolean wrapped) {
        return new DeflaterOutputStream(stored, new CopyingDeflater(level, wrapped), BUFFER_BYTES) {
            @Override
            public void close() throws IOException {
                try {
                    super.close();
                } finally {
                    def.end();
                }
            }
        };
    }

    /** The part of an array that zlib has yet to take. */
    private static final class Pending {
        private ByteBuffer bytes = ByteBuffer.allocate(0);

        /** What a step does not take is copied again for the next, so it is offered little. */
        ByteBuffer offer(NativeRoom room, int most) {
            return room.input(bytes.array(), bytes.position(), Math.min(most, bytes.remaining()));
        }

        void pass(ByteBuffer offered) {
            bytes.position(bytes.position() + offered.position());
        }
    }

    /** Overrides only what the streams call. */
    private static final class CopyingInflater extends Inflater {
        private static final int LEAST_OFFER = 512;

        private final Pending pending = new Pending();

        CopyingInflater(boolean wrapped) {
            super(!wrapped);
        }

        @Override
        public void setInput(byte[] source, int offset, int length) {
            pending.bytes = ByteBuffer.wrap(source, offset, length);
        }

        @Override
        public int getRemaining() {
            return pending.bytes.remaining();
        }

        @Override
        public boolean needsInput() {
            return getRemaining() == 0;
        }

        @Override
        public void reset() {
            super.reset();
            pending.bytes.limit(0);
        }

        @Override
        public int inflate(byte[] target, int offset, int length) throws DataFormatException {
            try (NativeRoom room = NativeRoom.enter()) {
                ByteBuffer input = pending.offer(room, Math.max(LEAST_OFFER, length));
                ByteBuffer output = room.output(length);
                setInput(input);
                int count = inflate(output);
                pending.pass(input);
                output.get(0, target, offset, count);
                return count;
            }
        }
    }

    /** Overrides only what the streams call. They call {@link #finish} when all input has been taken. */
    private static final class CopyingDeflater extends Deflater {
        private final Pending pending = new Pending();

        CopyingDeflater(int level, boolean wrapped) {
            super(level, !wrapped);
        }

        @Override
        public void setInput(byte[] source, int offset, int length) {
            pending.bytes = ByteBuffer.wrap(source, offset, length);
        }

        @Override
        public boolean needsInput() {
            return !pending.bytes.hasRemaining();
        }

        @Override
        public int deflate(byte[] target, int offset, int length, int flush) {
            try (NativeRoom room = NativeRoom.enter()) {
                ByteBuffer input = pending.offer(room, 4 * BUFFER_BYTES);
                ByteBuffer output = room.output(length);
                setInput(input);
                int count = deflate(output, flush);
                pending.pass(input);
                output.get(0, target, offset, count);
                return count;
            }
        }
    }
}
