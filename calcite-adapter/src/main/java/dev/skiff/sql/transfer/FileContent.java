package dev.skiff.sql.transfer;

import dev.skiff.storage.codec.Zlib;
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
    public static InputStream open(UserFile file, TaskContext context) {
        return open(file, context.tally(), context.memory());
    }

    /** The content for a look at its beginning, which is not read ahead. */
    public static InputStream peek(UserFile file) {
        return open(file, new Tally(), new MemoryPool(0));
    }

    private static InputStream open(UserFile file, Tally tally, MemoryPool memory) {
        try {
            // A local file may be a pipe, which has no positions.
            return unpack(
                    file,
                    file.location().isRemote()
                            ? new RemoteStream(file, memory)
                            : Files.newInputStream(Path.of(file.location().path())),
                    tally);
        } catch (IOException e) {
            throw failure(file, e);
        }
    }

    private static InputStream unpack(UserFile file, InputStream bytes, Tally tally) throws IOException {
        InputStream stored = new FilterInputStream(bytes) {
            @Override
            public int read(byte[] target, int offset, int length) throws IOException {
                int count = super.read(target, offset, length);
                tally.add(Tally.Counter.WORK_DONE, Math.max(0, count));
                return count;
            }
        };
        try {
            return file.isCompressed() ? Zlib.gunzip(stored) : stored;
        } catch (IOException | RuntimeException e) {
            stored.close();
            throw e;
        }
    }

    /** The content's text, without a byte order mark. */
    public static Reader openText(InputStream content, Charset encoding) throws IOException {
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
                ? "it is cut off, or not gzip (" + fault.getMessage() + ")"
                : String.valueOf(fault);
        return new SkiffException(ErrorCode.IO_ERROR, "Cannot read " + file + ": " + reason, cause);
    }

    /** A fault in a text file. The place is a line, or a line and a column. */
    public static SkiffException malformed(UserFile file, long line, String problem) {
        return new SkiffException(ErrorCode.MALFORMED_INPUT, file + ", line " + line + problem);
    }

    /** The column is empty, or continues the place as in {@link #malformed}. */
    public static SkiffException undecodable(UserFile file, long line, String column, Charset encoding) {
        return malformed(
                file,
                line,
                column + ": the file's encoding is not " + encoding
                        + "; set 'encoding' = 'UTF-16' for Excel's Unicode Text and for what Windows PowerShell saves,"
                        + " or else to the file's code page, such as windows-1252 or GBK");
    }

    public static boolean isUndecodable(String text) {
        return text.indexOf(UNDECODABLE) >= 0 && text.codePoints().anyMatch(point -> point == UNDECODABLE);
    }
}
