package dev.skiff.storage.format;

import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.fs.FileIo;
import dev.skiff.storage.fs.ForwardingFileIo;
import dev.skiff.storage.fs.InputFile;
import dev.skiff.storage.fs.Location;
import dev.skiff.storage.predicate.ColumnBounds;
import dev.skiff.storage.task.TaskContext;
import dev.skiff.storage.type.RowType;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The changelog files that Flink lays end to end under {@code precommit-compact}. The first gives the joined file its name,
 * {@code compacted-changelog-<id>$<bucket>-<length>.cc-<format>}, and its place. Each of the others is only a name in a
 * manifest, which has {@code -<offset>-<length>} before the dot.
 *
 * @param parts the format of the files that were joined
 */
public record JoinedChangelog(FileFormat parts) implements FileFormat {
    static final String EXTENSION_PREFIX = "cc-";
    private static final String NAME_PREFIX = "compacted-changelog-";

    /** The file that has the bytes: the joined one for a part of it, and else the same. */
    public static Location holderOf(Location file) {
        return file.name().startsWith(NAME_PREFIX)
                ? Part.of(file).map(Part::holder).orElse(file)
                : file;
    }

    @Override
    public String extension() {
        return EXTENSION_PREFIX + parts.extension();
    }

    @Override
    public void checkCanWrite(RowType columns, Compression compression) {
        throw onlyRead();
    }

    @Override
    public DataFileWriter create(
            FileIo io, Location file, RowType columns, Compression compression, TaskContext context) {
        throw onlyRead();
    }

    @Override
    public DataFileReader open(FileIo io, Location file, long size, TaskContext context) {
        return open(io, file, size, column -> ColumnBounds.UNKNOWN, context);
    }

    @Override
    public DataFileReader open(
            FileIo io, Location file, long size, Function<String, ColumnBounds> recorded, TaskContext context) {
        Part part = Part.of(file)
                .orElseThrow(
                        () -> Corruption.report(file, new Corruption("its name does not say where its bytes lie")));
        FileIo sliced = new ForwardingFileIo() {
            @Override
            protected FileIo next(Location location) {
                return io;
            }

            @Override
            public InputFile open(Location name, long length) {
                return new Slice(name, length, io.open(part.holder(), part.offset() + length), part.offset());
            }
        };
        return parts.open(sliced, file, part.length(), recorded, context);
    }

    private static SkiffException onlyRead() {
        return new SkiffException(ErrorCode.UNSUPPORTED, "Skiff reads joined changelog files, but writes none");
    }

    private record Part(Location holder, long offset, long length) {
        private static final Pattern NAME =
                Pattern.compile("(.+\\$(\\d+)-(\\d{1,18}))(?:-(\\d{1,18})-(\\d{1,18}))?(\\.cc-\\w+)");

        static Optional<Part> of(Location file) {
            Matcher name = NAME.matcher(file.name());
            if (!name.matches()) {
                return Optional.empty();
            }
            if (name.group(4) == null) {
                return Optional.of(new Part(file, 0, Long.parseLong(name.group(3))));
            }
            Location bucket = file.parent().parent().resolve("bucket-" + name.group(2));
            return Optional.of(new Part(
                    bucket.resolve(name.group(1) + name.group(6)),
                    Long.parseLong(name.group(4)),
                    Long.parseLong(name.group(5))));
        }
    }

    /** It has the part's name, so that each part has its own footer in the cache. */
    private record Slice(Location location, long size, InputFile whole, long start) implements InputFile {
        @Override
        public void readFully(long position, byte[] target, int offset, int length) {
            whole.readFully(start + position, target, offset, length);
        }

        @Override
        public void close() {
            whole.close();
        }
    }
}
