package dev.skiff.sql.spill;

import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.task.TaskContext;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The owner of the memory and the temporary files of a query, or of a part of one. Operators free what they hold as soon
 * as they can; closing the workspace frees the rest, however the query has ended.
 */
public final class Workspace implements Resource {
    private final TaskContext context;
    private final @Nullable Workspace parent;
    private final Set<Resource> owned = new LinkedHashSet<>();
    private boolean closed;

    public Workspace(TaskContext context) {
        this(context, null);
    }

    private Workspace(TaskContext context, @Nullable Workspace parent) {
        this.context = context;
        this.parent = parent;
    }

    public TaskContext context() {
        return context;
    }

    /** A workspace that can be closed earlier than this one. */
    public Workspace newPart(TaskContext partContext) {
        return own(new Workspace(partContext, this));
    }

    public Memory newMemory() {
        return own(new Memory(this));
    }

    /** Closes the resource with this workspace, unless it is disowned first. Later resources close before earlier ones. */
    public <R extends Resource> R own(R resource) {
        synchronized (this) {
            if (!closed) {
                owned.add(resource);
                return resource;
            }
        }
        resource.close();
        throw new SkiffException(ErrorCode.CANCELLED, "The query was closed");
    }

    public synchronized void disown(Resource resource) {
        owned.remove(resource);
    }

    @Override
    public void close() {
        List<Resource> all;
        synchronized (this) {
            closed = true;
            all = new ArrayList<>(owned);
            owned.clear();
        }
        for (int i = all.size() - 1; i >= 0; i--) {
            all.get(i).close();
        }
        if (parent != null) {
            parent.disown(this);
        }
    }
}
