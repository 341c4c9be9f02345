package dev.skiff.storage.fs;

import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;

/** A file system that only its owner sees, and that ends when it is closed. The names are in memory, and the bytes in {@link ScratchPages}. */
public final class ScratchFileIo implements FileIo {
    private static final int WRITE_BUFFER = 16 * ScratchPages.SIZE;

    /** A file's bytes, or a folder. */
    private static final class Node {
        private final Kind kind;
        private final int[] pages;
        private final long size;
        private final long millis;

        /** Its name, the readers that have it open, and the holds that keep it. */
        private int users = 1;

        Node(Kind kind, int[] pages, long size, long millis) {
            this.kind = kind;
            this.pages = pages;
            this.size = size;
            this.millis = millis;
        }
    }

    private enum Kind {
        FOLDER,
        /** Written whole, under a name that may come again. */
        PUBLISHED,
        /** A data file or a manifest, whose name is never used twice. */
        STREAMED
    }

    /** The streamed files from before a moment that have since lost their names. */
    private static final class Hold {
        private final long millis;
        private final Map<String, Node> files = new HashMap<>();

        Hold(long millis) {
            this.millis = millis;
        }
    }

    private final ScratchPages pages;
    private final NavigableMap<String, Node> nodes = new TreeMap<>();
    private final List<Hold> holds = new ArrayList<>();

    /** Stands in the cache for this file system, without keeping it alive. */
    private final Object holder = new Object();

    private long lastMillis;

    public ScratchFileIo(Path folder) {
        pages = new ScratchPages(folder);
    }

    /** Keeps today's data files and manifests readable, even if they are deleted, until the returned action has run. */
    public synchronized Runnable keepFiles() {
        Hold hold = new Hold(lastMillis);
        holds.add(hold);
        return () -> release(hold);
    }

    private synchronized void release(Hold hold) {
        if (holds.remove(hold)) {
            hold.files.values().forEach(this::letGo);
        }
    }

    @Override
    public synchronized InputFile open(Location file, long size) {
        Node node = Optional.ofNullable(nodes.get(file.path()))
                .or(() -> holds.stream()
                        .flatMap(hold -> Optional.ofNullable(hold.files.get(file.path())).stream())
                        .findAny())
                .filter(found -> found.kind != Kind.FOLDER)
                .orElseThrow(() -> missing(file));
        node.users++;
        return new Input(file, node);
    }

    @Override
    public byte[] read(Location file) {
        try (InputFile input = open(file, 0)) {
            return input.read(0, Math.toIntExact(input.size()));
        }
    }

    @Override
    public OutputStream create(Location file) {
        return new Output(file);
    }

    @Override
    public void sync(Collection<Location> files) {}

    @Override
    public synchronized boolean createIfAbsent(Location file, byte[] content) {
        boolean free = !nodes.containsKey(file.path());
        if (free) {
            replace(file, content);
        }
        return free;
    }

    @Override
    public void replace(Location file, byte[] content) {
        add(file, Kind.PUBLISHED, pages.write(content, content.length), content.length);
    }

    @Override
    public synchronized Optional<FileStatus> status(Location location) {
        return Optional.ofNullable(nodes.get(location.path()))
                .map(node -> new FileStatus(location, node.kind == Kind.FOLDER, node.size, node.millis));
    }

    @Override
    public synchronized List<FileStatus> list(Location folder) {
        int start = folder.path().length() + 1;
        return below(folder).keySet().stream()
                .filter(path -> path.indexOf('/', start) < 0)
                .flatMap(path -> status(new Location(path)).stream())
                .toList();
    }

    @Override
    public synchronized void makeFolders(Location folder) {
        if (!nodes.containsKey(folder.path()) && !folder.parent().equals(folder)) {
            add(folder, Kind.FOLDER, new int[0], 0);
        }
    }

    @Override
    public synchronized void delete(Location file) {
        if (!below(file).isEmpty()) {
            throw new SkiffException(ErrorCode.IO_ERROR, "Cannot delete " + file + ": the folder is not empty");
        }
        remove(file.path());
    }

    @Override
    public synchronized void deleteTree(Location folder) {
        List.copyOf(below(folder).keySet()).forEach(this::remove);
        remove(folder.path());
    }

    @Override
    public synchronized void rename(Location from, Location to) {
        Map<String, Node> moved = new HashMap<>(below(from));
        moved.put(from.path(), Optional.ofNullable(nodes.get(from.path())).orElseThrow(() -> missing(from)));
        if (exists(to)) {
            throw new SkiffException(ErrorCode.IO_ERROR, "Cannot move " + from + " to " + to + ", which exists");
        }
        makeFolders(to.parent());
        moved.forEach((path, node) -> {
            node.users++;
            remove(path);
            nodes.put(new Location(path).moved(from, to).path(), node);
        });
    }

    @Override
    public Object holderOf(Location location) {
        return holder;
    }

    @Override
    public synchronized void close() {
        nodes.clear();
        holds.clear();
        pages.close();
    }

    private Map<String, Node> below(Location folder) {
        return nodes.subMap(folder.path() + '/', folder.path() + (char) ('/' + 1));
    }

    /** No two files have one time, by which the cache tells a schema from an earlier one of its name. */
    private synchronized void add(Location location, Kind kind, int[] content, long size) {
        makeFolders(location.parent());
        remove(location.path());
        lastMillis = Math.max(lastMillis + 1, System.currentTimeMillis());
        nodes.put(location.path(), new Node(kind, content, size, lastMillis));
    }

    private void remove(String path) {
        Node node = nodes.remove(path);
        if (node == null) {
            return;
        }
        for (Hold hold : holds) {
            if (node.kind == Kind.STREAMED
                    && node.millis <= hold.millis
                    && hold.files.putIfAbsent(path, node) == null) {
                node.users++;
            }
        }
        letGo(node);
    }

    private synchronized void letGo(Node node) {
        if (--node.users == 0) {
            pages.free(node.pages);
        }
    }

    private static SkiffException missing(Location file) {
        return new SkiffException(ErrorCode.FILE_NOT_FOUND, "Cannot read " + file + ": no such file");
    }

    private final class Input implements InputFile {
        private final Location location;
        private final Node node;
        private final AtomicBoolean closed = new AtomicBoolean();

        Input(Location location, Node node) {
            this.location = location;
            this.node = node;
        }

        @Override
        public Location location() {
            return location;
        }

        @Override
        public long size() {
            return node.size;
        }

        @Override
        public void readFully(long position, byte[] target, int offset, int length) {
            if (position + length > node.size) {
                throw new SkiffException(ErrorCode.CORRUPT_FILE, "The file " + location + " ends too early");
            }
            pages.read(node.pages, position, target, offset, length);
        }

        @Override
        public void close() {
            if (!closed.getAndSet(true)) {
                letGo(node);
            }
        }
    }

    /** The file appears when it is closed. */
    private final class Output extends OutputStream {
        private final Location location;
        private final IntStream.Builder written = IntStream.builder();
        private byte[] buffer = new byte[ScratchPages.SIZE];
        private int buffered;
        private long size;
        private boolean closed;

        Output(Location location) {
            this.location = location;
        }

        @Override
        public void write(int value) {
            write(new byte[] {(byte) value}, 0, 1);
        }

        @Override
        public void write(byte[] bytes, int offset, int length) {
            for (int done = 0; done < length; ) {
                if (buffered == buffer.length) {
                    store();
                    buffer = buffer.length < WRITE_BUFFER ? new byte[WRITE_BUFFER] : buffer;
                }
                int count = Math.min(length - done, buffer.length - buffered);
                System.arraycopy(bytes, offset + done, buffer, buffered, count);
                buffered += count;
                done += count;
            }
        }

        private void store() {
            Arrays.stream(pages.write(buffer, buffered)).forEach(written);
            size += buffered;
            buffered = 0;
        }

        /** Even a file that could not be finished gets its name, so that deleting it frees its pages. */
        @Override
        public void close() {
            if (!closed) {
                closed = true;
                try {
                    store();
                } finally {
                    add(location, Kind.STREAMED, written.build().toArray(), size);
                }
            }
        }
    }
}
