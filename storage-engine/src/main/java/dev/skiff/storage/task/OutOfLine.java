package dev.skiff.storage.task;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.function.Supplier;

/**
 * Makes a call that the JIT does not inline. A step that runs once for each page or batch has much code and takes little time.
 * HotSpot would compile it anew into each of its callers, for tenths of a second each, while the hot loops wait their turn.
 */
public final class OutOfLine {
    /** Not final, since the JIT sees through a handle that is a constant. */
    private static MethodHandle call = findCall();

    private OutOfLine() {}

    @SuppressWarnings("unchecked")
    public static <T> T get(Supplier<T> step) {
        try {
            return (T) call.invokeExact(step);
        } catch (Throwable e) {
            throw Workers.rethrow(e);
        }
    }

    private static MethodHandle findCall() {
        try {
            return MethodHandles.lookup().findVirtual(Supplier.class, "get", MethodType.methodType(Object.class));
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("A Supplier has get", e);
        }
    }
}
