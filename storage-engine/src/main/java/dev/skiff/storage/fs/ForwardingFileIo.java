package dev.skiff.storage.fs;

import java.io.OutputStream;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/** Passes each call on to the file system that has its location. */
public abstract class ForwardingFileIo implements FileIo {
    protected abstract FileIo next(Location location);

    @Override
    public Object holderOf(Location location) {
        return next(location).holderOf(location);
    }

    @Override
    public void sync(Collection<Location> files) {
        files.stream().collect(Collectors.groupingBy(this::next)).forEach(FileIo::sync);
    }

    @Override
    public void deleteAll(Collection<Location> files) {
        files.stream().collect(Collectors.groupingBy(this::next)).forEach(FileIo::deleteAll);
    }

    @Override
    public void copyAll(Map<Location, Location> targets) {
        targets.keySet().stream().findAny().ifPresent(source -> next(source).copyAll(targets));
    }

    @Override
    public InputFile open(Location file, long size) {
        return next(file).open(file, size);
    }

    @Override
    public byte[] read(Location file) {
        return next(file).read(file);
    }

    @Override
    public OutputStream create(Location file) {
        return next(file).create(file);
    }

    @Override
    public boolean createIfAbsent(Location file, byte[] content) {
        return next(file).createIfAbsent(file, content);
    }

    @Override
    public void replace(Location file, byte[] content) {
        next(file).replace(file, content);
    }

    @Override
    public void writeWhole(Location file, Consumer<OutputStream> content) {
        next(file).writeWhole(file, content);
    }

    @Override
    public void moveOver(Location from, Location to) {
        next(from).moveOver(from, to);
    }

    @Override
    public Optional<FileStatus> status(Location location) {
        return next(location).status(location);
    }

    @Override
    public List<FileStatus> list(Location folder) {
        return next(folder).list(folder);
    }

    @Override
    public List<String> names(Location folder) {
        return next(folder).names(folder);
    }

    @Override
    public List<FileStatus> filesBelow(Location folder) {
        return next(folder).filesBelow(folder);
    }

    @Override
    public void makeFolders(Location folder) {
        next(folder).makeFolders(folder);
    }

    @Override
    public void delete(Location file) {
        next(file).delete(file);
    }

    @Override
    public void deleteEmptyFolder(Location folder) {
        next(folder).deleteEmptyFolder(folder);
    }

    @Override
    public void deleteTree(Location folder) {
        next(folder).deleteTree(folder);
    }

    @Override
    public void discard(Location folder, Location away) {
        next(folder).discard(folder, away);
    }

    @Override
    public boolean movesAtOnce(Location location) {
        return next(location).movesAtOnce(location);
    }

    @Override
    public void rename(Location from, Location to) {
        next(from).rename(from, to);
    }
}
