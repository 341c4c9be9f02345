package dev.skiff.sql.transfer.load;

import dev.skiff.sql.transfer.FileSearch;
import dev.skiff.sql.transfer.UserFile;
import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.fs.FileIo;
import dev.skiff.storage.fs.FileStatus;
import dev.skiff.storage.fs.Location;
import dev.skiff.storage.fs.Storage;
import dev.skiff.storage.task.TaskContext;
import java.io.File;
import java.math.BigInteger;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import org.jspecify.annotations.Nullable;

/** The files at the place that a COPY INTO names: those directly in a folder, those that match a glob, or one. */
public final class OfferedFiles {
    private static final Pattern HIDDEN = Pattern.compile("[._]");
    private static final Pattern NUMBER = Pattern.compile("\\d+");

    private final FileIo io;
    private final String place;
    private final Pattern pattern;

    /** As in Paimon, the pattern must be found somewhere in a file's name. */
    public OfferedFiles(FileIo io, String place, @Nullable String pattern) {
        this.io = io;
        this.place = place;
        try {
            this.pattern = Pattern.compile(Objects.requireNonNullElse(pattern, ""));
        } catch (PatternSyntaxException e) {
            throw new SkiffException(
                    ErrorCode.INVALID_ARGUMENT,
                    "The PATTERN '" + pattern + "' is not a regular expression: " + e.getDescription()
                            + ". For any name that ends in .csv, write '.*\\.csv$'",
                    e);
        }
    }

    /** In the order of their paths, in which numbers count by their values. */
    public List<FileStatus> list(TaskContext context) {
        return candidates(context).stream()
                .filter(file -> matches(file.location()))
                .map(file -> Map.entry(sortKey(file.location().path()), file))
                .sorted(Map.Entry.<String, FileStatus>comparingByKey()
                        .thenComparing(entry -> entry.getValue().location().path()))
                .map(Map.Entry::getValue)
                .toList();
    }

    boolean matches(Location file) {
        return pattern.matcher(file.name()).find();
    }

    UserFile open(FileStatus file) {
        return new UserFile(io, file.location(), file.size());
    }

    private List<FileStatus> candidates(TaskContext context) {
        boolean mayBeGlob = place.chars().anyMatch(character -> "*?[{".indexOf(character) >= 0);
        Optional<FileStatus> found = mayBeGlob && !isLiteral() ? Optional.empty() : io.status(UserFile.locate(place));
        if (found.isEmpty()) {
            return mayBeGlob ? ofGlob(context) : ofMissing();
        } else if (!found.get().isDirectory()) {
            return List.of(found.get());
        }
        // Hadoop's readers pass over these names too, under which writers keep markers and unfinished files.
        List<FileStatus> entries = io.list(found.get().location()).stream()
                .filter(entry -> !HIDDEN.matcher(entry.location().name()).lookingAt())
                .toList();
        List<FileStatus> files =
                entries.stream().filter(entry -> !entry.isDirectory()).toList();
        if (files.isEmpty() && !entries.isEmpty()) {
            context.warn("The folder " + open(found.get())
                    + " has only folders, which COPY INTO does not enter. For their files, add" + " /*/* to its name");
        }
        return files;
    }

    /** Windows cannot even ask for a path with a wildcard. */
    private boolean isLiteral() {
        return Storage.remoteFile(place).isPresent() || new File(place).exists();
    }

    /** A glob that matches nothing yet is as an empty folder. */
    private List<FileStatus> ofGlob(TaskContext context) {
        try {
            return context.map(FileSearch.find(io, place), file -> io.status(file.location())).stream()
                    .flatMap(Optional::stream)
                    .toList();
        } catch (SkiffException e) {
            if (e.code() != ErrorCode.FILE_NOT_FOUND) {
                throw e;
            }
            context.warn(e.getMessage());
            return List.of();
        }
    }

    /** In an object store, a folder is gone once its last file is. */
    private List<FileStatus> ofMissing() {
        Location location = UserFile.locate(place);
        if (place.endsWith("/") && !io.movesAtOnce(location)) {
            return List.of();
        }
        throw new SkiffException(
                ErrorCode.FILE_NOT_FOUND, "There is no file or folder " + new UserFile(io, location, 0));
    }

    /** Each number gets its length in front, so that part-9 comes before part-10. */
    private static String sortKey(String path) {
        return NUMBER.matcher(path).replaceAll(number -> {
            String digits = new BigInteger(number.group()).toString();
            return String.valueOf(1000 + digits.length()) + digits;
        });
    }
}
