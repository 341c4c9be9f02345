package dev.skiff.tck.fault;

import dev.skiff.storage.fs.FileIo;
import dev.skiff.storage.fs.ForwardingFileIo;
import dev.skiff.storage.fs.LocalFileIo;
import dev.skiff.storage.fs.Location;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** A local disk on which something else happens just before, or just after, a chosen file is published. */
final class Interference extends ForwardingFileIo {
    /** What happens. */
    interface Event {
        void run() throws Exception;
    }

    private final FileIo disk = new LocalFileIo();
    private final Map<String, Event> before = new ConcurrentHashMap<>();
    private final Map<String, Event> after = new ConcurrentHashMap<>();

    /** The event comes once, for the first file that has the text in its path. */
    void before(String path, Event event) {
        before.put(path, event);
    }

    void after(String path, Event event) {
        after.put(path, event);
    }

    @Override
    protected FileIo next(Location location) {
        return disk;
    }

    @Override
    public boolean createIfAbsent(Location file, byte[] content) {
        fire(before, file);
        boolean created = super.createIfAbsent(file, content);
        fire(after, file);
        return created;
    }

    private static void fire(Map<String, Event> events, Location file) {
        for (String path : List.copyOf(events.keySet())) {
            if (file.path().contains(path)) {
                try {
                    events.remove(path).run();
                } catch (RuntimeException e) {
                    throw e;
                } catch (Exception e) {
                    throw new IllegalStateException(e);
                }
            }
        }
    }
}
