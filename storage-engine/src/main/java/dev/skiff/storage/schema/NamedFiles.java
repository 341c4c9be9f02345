package dev.skiff.storage.schema;

import dev.skiff.storage.fs.FileIo;
import dev.skiff.storage.fs.Location;
import java.util.List;

/** A folder whose entries are named by a prefix and a name that a user chose, such as {@code tag-v1}. */
public record NamedFiles(Location folder, String prefix) {
    public Location file(String name) {
        return folder.resolve(prefix + name);
    }

    /** The names of the files that are there, sorted. */
    public List<String> names(FileIo io) {
        return names(io, false);
    }

    /** The names of the folders that are there, sorted. */
    public List<String> folderNames(FileIo io) {
        return names(io, true);
    }

    private List<String> names(FileIo io, boolean folders) {
        return io.list(folder).stream()
                .filter(entry -> entry.isDirectory() == folders)
                .map(entry -> entry.location().name())
                .filter(name -> name.startsWith(prefix))
                .map(name -> name.substring(prefix.length()))
                .sorted()
                .toList();
    }
}
