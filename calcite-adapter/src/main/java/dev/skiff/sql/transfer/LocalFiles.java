package dev.skiff.sql.transfer;

import dev.skiff.storage.codec.Zlib;
import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.fs.Interrupts;
import dev.skiff.storage.fs.Location;
import dev.skiff.storage.fs.Storage;
import dev.skiff.storage.task.Tally;
import java.io.BufferedReader;
import java.io.Closeable;
import java.io.EOFException;
import java.io.File;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.io.UncheckedIOException;
import java.nio.charset.Charset;
import java.nio.charset.CodingErrorAction;
import java.nio.file.FileSystems;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.PathMatcher;
import java.util.List;
import java.util.Locale;
import java.util.regex.PatternSyntaxException;
import java.util.stream.Stream;
import java.util.zip.ZipException;

/** Finds and opens the files that a statement names. */
public final class LocalFiles {
    /** Stands for bytes that are not text. No valid text decodes to half a pair, and it shows where the fault is. */
    static final char UNDECODABLE = '\uD800';

    private static final int BUFFER_BYTES = 1 << 16;

    private LocalFiles() {}

    private static Path pathOf(String place) {
        return Path.of(Storage.of(place).location().path());
    }

    /** The file of that name or, if there is none, the files that match it as a glob, in the order of their names. */
    static List<Path> find(String place) {
        int wildcard = place.replaceAll("[?\\[{]", "*").indexOf('*');
        int folderEnd = wildcard < 0 ? 0 : place.replace('\\', '/').lastIndexOf('/', wildcard) + 1;
        if (wildcard < 0
                || new File(Storage.of(place.substring(0, folderEnd)).location().path(), place.substring(folderEnd))
                        .isFile()) {
            Path file = pathOf(place);
            if (Files.isDirectory(file)) {
                throw new SkiffException(
                        ErrorCode.FILE_NOT_FOUND,
                        file + " is a folder; name its files with a glob, such as " + file + File.separator + "*");
            }
            if (!Files.exists(file)) {
                throw new SkiffException(ErrorCode.FILE_NOT_FOUND, "There is no file " + file);
            }
            return List.of(file);
        }
        Path folder = pathOf(place.substring(0, folderEnd));
        String glob = place.substring(folderEnd);
        try (Stream<Path> below = Files.walk(
                folder,
                glob.contains("**") ? Integer.MAX_VALUE : glob.split("/", -1).length,
                FileVisitOption.FOLLOW_LINKS)) {
            PathMatcher matcher = FileSystems.getDefault().getPathMatcher("glob:" + glob);
            List<Path> found = below.filter(file -> matcher.matches(folder.relativize(file))
                            && Files.isRegularFile(file)
                            && !isHidden(folder.relativize(file), glob))
                    .sorted()
                    .toList();
            if (found.isEmpty()) {
                throw new SkiffException(ErrorCode.FILE_NOT_FOUND, "No file in " + folder + " matches " + glob);
            }
            return found;
        } catch (IOException e) {
            throw failure(folder, e);
        } catch (UncheckedIOException e) {
            throw failure(folder, e);
        } catch (PatternSyntaxException e) {
            throw new SkiffException(
                    ErrorCode.INVALID_ARGUMENT, "'" + glob + "' is not a glob: " + e.getDescription(), e);
        }
    }

    /** As in a shell, a wildcard passes over hidden names; also over a Hadoop job's marker and its unfinished files. */
    private static boolean isHidden(Path relative, String glob) {
        for (Path part : relative) {
            String name = part.toString();
            if ((name.startsWith(".") || name.equals("_SUCCESS") || name.equals("_temporary"))
                    && !List.of(glob.split("/", -1)).contains(name)) {
                return true;
            }
        }
        return false;
    }

    static boolean isCompressed(Path file) {
        return file.toString().toLowerCase(Locale.ROOT).endsWith(".gz");
    }

    /** The file's content, unpacked if need be. The stored bytes count as work done. */
    static InputStream open(Path file, Tally tally) throws IOException {
        InputStream stored = new FilterInputStream(Files.newInputStream(file)) {
            @Override
            public int read(byte[] target, int offset, int length) throws IOException {
                int count = super.read(target, offset, length);
                tally.add(Tally.Counter.WORK_DONE, Math.max(0, count));
                return count;
            }
        };
        try {
            return isCompressed(file) ? Zlib.gunzip(stored) : stored;
        } catch (IOException e) {
            stored.close();
            throw e;
        }
    }

    /** The file's text, without a byte order mark. */
    public static Reader openText(Path file, Charset encoding, Tally tally) throws IOException {
        Reader text = new BufferedReader(
                new InputStreamReader(
                        open(file, tally),
                        encoding.newDecoder()
                                .onMalformedInput(CodingErrorAction.REPLACE)
                                .onUnmappableCharacter(CodingErrorAction.REPLACE)
                                .replaceWith(String.valueOf(UNDECODABLE))),
                BUFFER_BYTES);
        text.mark(1);
        if (text.read() != '\uFEFF') {
            text.reset();
        }
        return text;
    }

    public static void close(Closeable input, Path file) {
        try {
            input.close();
        } catch (IOException e) {
            throw failure(file, e);
        }
    }

    public static SkiffException failure(Path file, Exception cause) {
        if (Interrupts.caused(cause)) {
            return Interrupts.cancelled(Location.of(file), cause);
        }
        Throwable fault = cause instanceof UncheckedIOException ? cause.getCause() : cause;
        String reason = fault instanceof ZipException || fault instanceof EOFException
                ? "it is cut off, or not gzip (" + fault.getMessage() + ")"
                : String.valueOf(fault);
        return new SkiffException(ErrorCode.IO_ERROR, "Cannot read " + file + ": " + reason, cause);
    }

    /** A fault in a text file. The place is a line, or a line and a column. */
    public static SkiffException malformed(Path file, long line, String problem) {
        return new SkiffException(ErrorCode.MALFORMED_INPUT, file + ", line " + line + problem);
    }

    /** The column is empty, or continues the place as in {@link #malformed}. */
    public static SkiffException undecodable(Path file, long line, String column, Charset encoding) {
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
