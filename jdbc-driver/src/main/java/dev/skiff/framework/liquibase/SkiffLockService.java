package dev.skiff.framework.liquibase;

import java.sql.SQLException;
import liquibase.database.Database;
import liquibase.exception.DatabaseException;
import liquibase.exception.LockException;
import liquibase.lockservice.StandardLockService;

/** Liquibase's lock row, on a database where the loser of a race learns of it only when it commits. */
public final class SkiffLockService extends StandardLockService {
    private static final String CONFLICT = "40001";

    @Override
    public int getPriority() {
        return PRIORITY_DATABASE;
    }

    @Override
    public boolean supports(Database candidate) {
        return candidate instanceof SkiffDatabase;
    }

    @Override
    public boolean acquireLock() throws LockException {
        try {
            return super.acquireLock();
        } catch (LockException e) {
            for (Throwable cause = e; cause != null; cause = cause.getCause()) {
                if (cause instanceof SQLException failure && CONFLICT.equals(failure.getSQLState())) {
                    return false;
                }
            }
            throw e;
        }
    }

    /** Liquibase also calls this after a command that never got the lock, which would free another process's. */
    @Override
    public void releaseLock() throws LockException {
        if (hasChangeLogLock()) {
            super.releaseLock();
        }
    }

    @Override
    public void forceReleaseLock() throws LockException, DatabaseException {
        init();
        super.releaseLock();
    }
}
