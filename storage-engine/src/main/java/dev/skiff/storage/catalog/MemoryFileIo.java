package dev.skiff.storage.catalog;

import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.fs.FileIo;
import dev.skiff.storage.fs.FileStatus;
import dev.skiff.storage.fs.InputFile;
import dev.skiff.storage.fs.Location;
import java.io.ByteArrayOutputStream;
import java.io.OutputStream;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/** Small files that are written and read whole, kept in memory. */
final class MemoryFileIo implements FileIo {
    private final Map<Location, byte[]> files = new ConcurrentHashMap<>();

    @Override
    public byte[] read(Location file) {
        byte[] content = files.get(file);
        if (content == null) {
            throw new SkiffException(ErrorCode.FILE_NOT_FOUND, "Cannot read " + file + ": no such file");
        }
        return content;
    }

    @Override
    public boolean createIfAbsent(Location file, byte[] content) {
        return files.putIfAbsent(file, content) == null;
    }

    @Override
    public void replace(Location file, byte[] content) {
        files.put(file, content);
    }

    @Override
    public Optional<FileStatus> status(Location location) {
        byte[] content = files.get(location);
        return content == null && below(location).findAny().isEmpty()
                ? Optional.empty()
                : Optional.of(new FileStatus(
                        location, content == null, content == null ? 0 : content.length, System.currentTimeMillis()));
    }

    @Override
    public List<FileStatus> list(Location folder) {
        return below(folder)
                .map(file -> file.path().substring(folder.path().length() + 1).replaceFirst("/.*", ""))
                .distinct()
                .flatMap(name -> status(folder.resolve(name)).stream())
                .toList();
    }

    @Override
    public void delete(Location file) {
        files.remove(file);
    }

    @Override
    public void deleteTree(Location folder) {
        below(folder).forEach(files::remove);
    }

    @Override
    public void sync(Collection<Location> written) {}

    @Override
    public void makeFolders(Location folder) {}

    @Override
    public InputFile open(Location file, long size) {
        throw new UnsupportedOperationException("open " + file);
    }

    @Override
    public OutputStream create(Location file) {
        return new ByteArrayOutputStream() {
            @Override
            public void close() {
                replace(file, toByteArray());
            }
        };
    }

    @Override
    public void rename(Location from, Location to) {
        throw new UnsupportedOperationException("rename " + from);
    }

    private Stream<Location> below(Location folder) {
        return files.keySet().stream().filter(file -> file.isBelow(folder));
    }
}
