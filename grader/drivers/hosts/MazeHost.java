// Runs a Java program once for each input, each time in a new class loader and with new standard streams.
//
// Its arguments are the ready path, the directory of the program's classes, the comma-separated names of the classes to
// load only once, the main class, and then the program's own arguments. In the program's classes, System.exit,
// String.format, String.valueOf(Object), Objects.hash, Objects.hashCode and FileDescriptor's in, out and err are
// redirected to this class, and HashMap and HashSet to LookupMap and LookupSet. The host halts if the program fails,
// could observe an identity hash code, or leaves a live thread or unflushed output. This file must compile as Java 8.

import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.File;
import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.FileNotFoundException;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.lang.reflect.Method;
import java.nio.file.Files;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.Spliterator;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;

public final class MazeHost {
    public static FileDescriptor in, out, err;

    private static final int MAX_THREADS = 256;
    private static final Map<String, byte[]> PROGRAM_CLASSES = new HashMap<>();
    private static final Map<String, byte[]> SHARED_CLASSES = new HashMap<>();
    private static final ClassLoader SHARED_LOADER =
            new MemoryClassLoader(SHARED_CLASSES, MazeHost.class.getClassLoader());
    private static volatile Thread exitedThread;

    private static final class MemoryClassLoader extends ClassLoader {
        private final Map<String, byte[]> classes;

        MemoryClassLoader(Map<String, byte[]> classes, ClassLoader parent) {
            super(parent);
            this.classes = classes;
        }

        /** Checks its own classes first, because each failed lookup in the parent throws an exception. */
        @Override
        protected synchronized Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
            byte[] bytecode = classes.get(name);
            if (bytecode == null) return super.loadClass(name, resolve);
            Class<?> loaded = findLoadedClass(name);
            return loaded != null ? loaded : defineClass(name, bytecode, 0, bytecode.length);
        }
    }

    private static final class ProgramThreadGroup extends ThreadGroup {
        ProgramThreadGroup() {
            super("main");
        }

        @Override
        public void uncaughtException(Thread thread, Throwable error) {
            haltHost();
        }

        Thread[] listThreads() {
            Thread[] threads = new Thread[MAX_THREADS];
            return Arrays.copyOf(threads, enumerate(threads));
        }
    }

    private static final class OutputBuffer extends BufferedOutputStream {
        OutputBuffer(FileOutputStream file) {
            super(file);
        }

        boolean isEmpty() {
            return count == 0;
        }
    }

    /** A HashMap without iteration, whose order can depend on identity hash codes. */
    public static class LookupMap<K, V> extends HashMap<K, V> {
        public LookupMap() {}
        public LookupMap(int capacity) { super(capacity); }
        public LookupMap(int capacity, float loadFactor) { super(capacity, loadFactor); }
        public LookupMap(Map<? extends K, ? extends V> entries) { super(entries); }

        @Override public Set<K> keySet() { throw haltHost(); }
        @Override public Collection<V> values() { throw haltHost(); }
        @Override public Set<Map.Entry<K, V>> entrySet() { throw haltHost(); }
        @Override public void forEach(BiConsumer<? super K, ? super V> action) { throw haltHost(); }
        @Override public void replaceAll(BiFunction<? super K, ? super V, ? extends V> function) { throw haltHost(); }
    }

    /** A HashSet without iteration. */
    public static class LookupSet<E> extends HashSet<E> {
        public LookupSet() {}
        public LookupSet(int capacity) { super(capacity); }
        public LookupSet(int capacity, float loadFactor) { super(capacity, loadFactor); }
        public LookupSet(Collection<? extends E> elements) { super(elements); }

        @Override public Iterator<E> iterator() { throw haltHost(); }
        @Override public Spliterator<E> spliterator() { throw haltHost(); }
        @Override public Object[] toArray() { throw haltHost(); }
        @Override public <T> T[] toArray(T[] array) { throw haltHost(); }
    }

    /** Returns `values`. Halts unless the hash code and the string of each one are defined by its value. */
    private static Object[] requireValueTypes(Object... values) {
        if (values == null) return null;
        for (Object value : values) {
            boolean isValueType = value == null || value instanceof Integer || value instanceof Long
                    || value instanceof Double || value instanceof Character || value instanceof Boolean
                    || value instanceof String;
            if (!isValueType) haltHost();
        }
        return values;
    }

    public static int hashCode(Object value) {
        return Objects.hashCode(requireValueTypes(value)[0]);
    }

    public static int hash(Object... values) {
        return Objects.hash(requireValueTypes(values));
    }

    public static String format(String format, Object... values) {
        return String.format(format, requireValueTypes(values));
    }

    public static String format(Locale locale, String format, Object... values) {
        return String.format(locale, format, requireValueTypes(values));
    }

    /** Halts if the string could contain the result of Object.toString, which has an @ before the hash code. */
    public static String valueOf(Object value) {
        String text = String.valueOf(value);
        if (text != null && text.indexOf('@') >= 0) haltHost();
        return text;
    }

    /** Parks the thread permanently, so that none of its catch or finally blocks runs. */
    public static void exit(int code) {
        if (code != 0) haltHost();
        exitedThread = Thread.currentThread();
        while (true) LockSupport.park();
    }

    public static void main(String[] hostArguments) throws Exception {
        for (File file : new File(hostArguments[1]).listFiles()) {
            boolean isShared = Arrays.asList(hostArguments[2].split(",")).contains(file.getName());
            (isShared ? SHARED_CLASSES : PROGRAM_CLASSES).put(file.getName(), Files.readAllBytes(file.toPath()));
        }
        while (true) {
            try {
                new FileInputStream(hostArguments[0]).close();
            } catch (FileNotFoundException expected) {
                runOnce(hostArguments[3], Arrays.copyOfRange(hostArguments, 4, hostArguments.length));
            }
        }
    }

    private static void runOnce(String mainClass, String[] arguments) throws IOException, InterruptedException {
        try (FileInputStream stdin = new FileInputStream("/dev/stdin");
                FileOutputStream stdout = new FileOutputStream("/dev/stdout");
                FileOutputStream stderr = new FileOutputStream("/dev/stderr")) {
            in = stdin.getFD();
            out = stdout.getFD();
            err = stderr.getFD();
            OutputBuffer buffer = new OutputBuffer(stdout);
            System.setIn(new BufferedInputStream(stdin));
            System.setOut(new PrintStream(buffer, true));
            System.setErr(new PrintStream(stderr, true));
            exitedThread = null;
            ProgramThreadGroup group = new ProgramThreadGroup();
            Thread thread = new Thread(group, "main") {
                @Override
                public void run() {
                    callMain(mainClass, arguments);
                }
            };
            thread.start();
            awaitThreads(group);
            if (!buffer.isEmpty()) haltHost();
        }
    }

    private static void callMain(String mainClass, String[] arguments) {
        try {
            ClassLoader loader = new MemoryClassLoader(PROGRAM_CLASSES, SHARED_LOADER);
            Method main = Class.forName(mainClass, true, loader).getMethod("main", String[].class);
            main.setAccessible(true);
            main.invoke(null, (Object) arguments);
        } catch (Throwable error) {
            haltHost();
        }
    }

    /** Waits for the last non-daemon thread or a call to exit, as a JVM does. Halts if any other thread remains. */
    private static void awaitThreads(ProgramThreadGroup group) throws InterruptedException {
        for (Thread[] threads; (threads = group.listThreads()).length > 0; ) {
            if (exitedThread != null) {
                if (threads.length > 1) haltHost();
                return;
            }
            if (threads[0].isDaemon()) haltHost();
            threads[0].join(1);
        }
    }

    /** Never returns; the return type lets a caller write `throw haltHost()`. */
    private static Error haltHost() {
        Runtime.getRuntime().halt(1);
        return new AssertionError();
    }
}
