package dev.skiff.sql.transfer;

import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.fs.FileIo;
import dev.skiff.storage.fs.FileStatus;
import dev.skiff.storage.fs.Location;
import dev.skiff.storage.fs.Storage;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.FileSystems;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.PathMatcher;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.regex.PatternSyntaxException;
import java.util.stream.Stream;

/** Finds the files that a statement names. */
public final class FileSearch {
    private final FileIo io;
    private final Location folder;
    private final String glob;

    private FileSearch(FileIo io, Location folder, String glob) {
        this.io = io;
        this.folder = folder;
        this.glob = glob;
    }

    /** The file of that name or, if there is none, the files that match it as a glob, in the order of their names. */
    public static List<UserFile> find(FileIo io, String place) {
        int wildcard = place.replaceAll("[?\\[{]", "*").indexOf('*');
        if (wildcard < 0) {
            return List.of(single(io, UserFile.locate(place)));
        }
        boolean isRemote = Storage.remoteFile(place).isPresent();
        int folderEnd = (isRemote ? place : place.replace('\\', '/')).lastIndexOf('/', wildcard) + 1;
        if (isRemote && place.substring(0, folderEnd).endsWith("://")) {
            throw new SkiffException(ErrorCode.INVALID_ARGUMENT, "A glob cannot stand for a bucket or a server");
        }
        FileSearch search =
                new FileSearch(io, UserFile.locate(place.substring(0, folderEnd)), place.substring(folderEnd));
        List<UserFile> found = isRemote ? search.inStore() : search.onDisk();
        if (found.isEmpty()) {
            throw new SkiffException(
                    ErrorCode.FILE_NOT_FOUND, "No file in " + search.folder + " matches " + search.glob);
        }
        return found;
    }

    private static UserFile single(FileIo io, Location location) {
        Optional<FileStatus> status = io.status(location);
        UserFile file = new UserFile(io, location, status.map(FileStatus::size).orElse(0L));
        if (status.isEmpty()) {
            throw new SkiffException(ErrorCode.FILE_NOT_FOUND, "There is no file " + file);
        }
        if (status.get().isDirectory()) {
            throw new SkiffException(
                    ErrorCode.FILE_NOT_FOUND,
                    file + " is a folder; name its files with a glob, such as " + location + "/*");
        }
        return file;
    }

    private List<UserFile> onDisk() {
        File literal = new File(folder.path(), glob);
        if (literal.isFile()) {
            return List.of(local(literal.toPath()));
        }
        Path root = Path.of(folder.path());
        try (Stream<Path> below = Files.walk(
                root,
                glob.contains("**") ? Integer.MAX_VALUE : glob.split("/", -1).length,
                FileVisitOption.FOLLOW_LINKS)) {
            PathMatcher matcher = FileSystems.getDefault().getPathMatcher("glob:" + glob);
            return below.filter(file -> matcher.matches(root.relativize(file))
                            && Files.isRegularFile(file)
                            && !isHidden(root.relativize(file).toString().replace(File.separatorChar, '/')))
                    .sorted()
                    .map(this::local)
                    .toList();
        } catch (IOException | UncheckedIOException e) {
            throw FileContent.failure(new UserFile(io, folder, 0), e);
        } catch (PatternSyntaxException e) {
            throw new SkiffException(
                    ErrorCode.INVALID_ARGUMENT, "'" + glob + "' is not a glob: " + e.getDescription(), e);
        }
    }

    private UserFile local(Path file) {
        return new UserFile(io, Location.of(file), file.toFile().length());
    }

    private List<UserFile> inStore() {
        Stream<FileStatus> found = io.status(new Location(folder + "/" + glob))
                .filter(literal -> !literal.isDirectory())
                .map(Stream::of)
                .orElseGet(() -> {
                    Glob pattern = new Glob(glob);
                    return (glob.contains("**") ? io.filesBelow(folder).stream() : candidates(folder, pattern))
                            .filter(file -> pattern.matches(relative(file)) && !isHidden(relative(file)));
                });
        return found.sorted(Comparator.comparing(this::relative))
                .map(file -> new UserFile(io, file.location(), file.size()))
                .toList();
    }

    /** Lists only the folders that the pattern leads into, since each listing is a request. */
    private Stream<FileStatus> candidates(Location inside, Glob pattern) {
        return io.list(inside).stream().flatMap(entry -> {
            if (!entry.isDirectory()) {
                return Stream.of(entry);
            }
            return pattern.leadsInto(relative(entry)) ? candidates(entry.location(), pattern) : Stream.empty();
        });
    }

    private String relative(FileStatus entry) {
        return entry.location().path().substring(folder.path().length() + 1);
    }

    /** As in a shell, a wildcard passes over hidden names; also over a Hadoop job's marker and its unfinished files. */
    private boolean isHidden(String relative) {
        return Arrays.stream(relative.split("/", -1))
                .anyMatch(name -> (name.startsWith(".") || name.equals("_SUCCESS") || name.equals("_temporary"))
                        && !List.of(glob.split("/", -1)).contains(name));
    }
}
