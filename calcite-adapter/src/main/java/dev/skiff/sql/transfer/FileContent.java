package dev.skiff.sql.transfer;

import dev.skiff.storage.codec.StreamCodec;
import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.fs.Interrupts;
import dev.skiff.storage.task.MemoryPool;
import dev.skiff.storage.task.Tally;
import dev.skiff.storage.task.TaskContext;
import java.io.BufferedReader;
import java.io.Closeable;
import java.io.EOFException;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.PushbackInputStream;
import java.io.Reader;
import java.io.UncheckedIOException;
import java.nio.charset.Charset;
import java.nio.charset.CodingErrorAction;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.zip.ZipException;

/** Opens the files that a statement names, and words their faults. */
public final class FileContent {
    /** Stands for bytes that are not text. No valid text decodes to half a pair, and it shows where the fault is. */
    static final char UNDECODABLE = '\uD800';

    private static final byte[] BYTE_ORDER_MARK = "\uFEFF".getBytes(StandardCharsets.UTF_8);
    private static final int BUFFER_BYTES = 1 << 16;

    private FileContent() {}

    /** The file's content, unpacked if need be. The stored bytes count as work done. */
    public static InputStream open(UserFile file, FileOptions options, TaskContext context) {
        return open(file, options.codecOf(file), context.tally(), context.memory());
    }

    /** The content for a look at its beginning, which is not read ahead. */
    public static InputStream peek(UserFile file, FileOptions options) {
        return open(file, options.codecOf(file), new Tally(), new MemoryPool(0));
    }

    private static InputStream open(UserFile file, StreamCodec codec, Tally tally, MemoryPool memory) {
        try {
            // A local file may be a pipe, which has no positions.
            return unpack(
                    codec,
                    file.location().isRemote()
                            ? new RemoteStream(file, memory)
                            : Files.newInputStream(Path.of(file.location().path())),
                    tally);
        } catch (IOException e) {
            throw failure(file, e);
        }
    }

    private static InputStream unpack(StreamCodec codec, InputStream bytes, Tally tally) throws IOException {
        InputStream stored = new FilterInputStream(bytes) {
            @Override
            public int read(byte[] target, int offset, int length) throws IOException {
                int count = super.read(target, offset, length);
                tally.countFileBytes(Math.max(0, count));
                return count;
            }
        };
        try {
            return codec == StreamCodec.NONE ? stored : new Unpacked(codec.decompress(stored));
        } catch (IOException | RuntimeException e) {
            stored.close();
            throw e;
        }
    }

    /** The content's text, without a byte order mark. */
    private static Reader openText(InputStream content, Charset encoding) throws IOException {
        Reader text = new BufferedReader(
                new InputStreamReader(
                        content,
                        encoding.newDecoder()
                                .onMalformedInput(CodingErrorAction.REPLACE)
                                .onUnmappableCharacter(CodingErrorAction.REPLACE)
                                .replaceWith(String.valueOf(UNDECODABLE))),
                BUFFER_BYTES);
        try {
            text.mark(1);
            if (text.read() != '\uFEFF') {
                text.reset();
            }
            return text;
        } catch (IOException | RuntimeException e) {
            text.close();
            throw e;
        }
    }

    /** As {@link #openText}, in UTF-8. What is not text in the file's encoding is not well-formed here. */
    public static InputStream openUtf8(InputStream content, Charset encoding) throws IOException {
        if (!encoding.equals(StandardCharsets.UTF_8)) {
            return new Utf8Stream(openText(content, encoding));
        }
        try {
            PushbackInputStream bytes = new PushbackInputStream(content, BYTE_ORDER_MARK.length);
            byte[] start = bytes.readNBytes(BYTE_ORDER_MARK.length);
            if (!Arrays.equals(start, BYTE_ORDER_MARK)) {
                bytes.unread(start);
            }
            return bytes;
        } catch (IOException | RuntimeException e) {
            content.close();
            throw e;
        }
    }

    public static void close(Closeable input, UserFile file) {
        try {
            input.close();
        } catch (IOException e) {
            throw failure(file, e);
        }
    }

    public static SkiffException failure(UserFile file, Exception cause) {
        if (Interrupts.caused(cause)) {
            return Interrupts.cancelled(file.location(), cause);
        }
        Throwable fault = cause instanceof UncheckedIOException ? cause.getCause() : cause;
        String reason = fault instanceof ZipException || fault instanceof EOFException
                ? "it is cut off, or not "
                        + (file.isCompressed() ? "gzip" : "compressed as its name or 'compression' says") + " ("
                        + fault.getMessage() + ")"
                : String.valueOf(fault);
        return new SkiffException(ErrorCode.IO_ERROR, "Cannot read " + file + ": " + reason, cause);
    }

    /** A fault in a text file. The place is a line, or a line and a column. */
    public static SkiffException malformed(UserFile file, long line, String problem) {
        return new SkiffException(ErrorCode.MALFORMED_INPUT, file + ", line " + line + problem);
    }

    /** The cause of bytes that are not text. */
    public static String wrongEncoding(Charset encoding) {
        return "the file's encoding is not " + encoding
                + "; set 'encoding' = 'UTF-16' for Excel's Unicode Text and for what Windows PowerShell saves,"
                + " or else to the file's code page, such as windows-1252 or GBK";
    }

    /** Some codecs report damage with unchecked exceptions of their own. */
    private static final class Unpacked extends FilterInputStream {
        Unpacked(InputStream unpacking) {
            super(unpacking);
        }

        @Override
        public int read(byte[] target, int offset, int length) throws IOException {
            try {
                return super.read(target, offset, length);
            } catch (SkiffException | UncheckedIOException e) {
                throw e;
            } catch (RuntimeException e) {
                throw (IOException) new ZipException(e.getMessage()).initCause(e);
            }
        }
    }
}
