// Calls a submitted Java method with the arguments on stdin, and writes what it returns to a file as JSON.
//
// The method is found by reflection, and each argument is converted to its declared type. This is Java 8, so that it
// compiles with any suite flags. Single-type imports shadow submitted classes of the same name. Lambdas, regexes and
// string concatenation are avoided because they are slow to initialize.

import java.io.BufferedReader;
import java.io.FileOutputStream;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.io.PrintStream;
import java.lang.Character;
import java.lang.Class;
import java.lang.Iterable;
import java.lang.Number;
import java.lang.reflect.Array;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.util.AbstractMap;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;

public final class GraderDriver {
    /** The loader of the submission's classes. In a host, it differs from this class's loader, and for each case. */
    private final ClassLoader submissionLoader;

    private GraderDriver(ClassLoader submissionLoader) {
        this.submissionLoader = submissionLoader;
    }

    /** An argument cannot be converted to the declared type, or a class cannot be instantiated. */
    static final class TypeMismatchException extends Exception {
        private static final long serialVersionUID = 1;
    }

    static final class NullOutputStream extends OutputStream {
        @Override public void write(int value) {}
        @Override public void write(byte[] bytes, int offset, int length) {}
    }

    public static void run(Class<?> launcher, String[] classNames, String[] names, String signatureError,
            String resultFile) throws Throwable {
        GraderDriver driver = new GraderDriver(launcher.getClassLoader());
        Object[] values = readArguments();
        System.setOut(new PrintStream(new NullOutputStream()));
        int initialThreadCount = Thread.activeCount();
        StringBuilder json = new StringBuilder();
        try {
            driver.writeJson(json, driver.callMethod(classNames, names, values, signatureError));
        } catch (InvocationTargetException | ExceptionInInitializerError error) {
            throw stripDriverFrames(error.getCause());
        }
        try (OutputStream output = new FileOutputStream(resultFile)) {
            output.write(json.toString().getBytes("UTF-8"));
        }
        if (Thread.activeCount() > initialThreadCount) System.exit(0);
    }

    /** Returns the arguments: an Integer, an int[] for a cell, or an array of int[] or String rows for the maze. */
    private static Object[] readArguments() throws Exception {
        BufferedReader input = new BufferedReader(new InputStreamReader(System.in, "UTF-8"));
        List<Object> values = new ArrayList<>();
        for (String line; (line = input.readLine()) != null; ) {
            if (line.endsWith("[")) {
                List<Object> rows = new ArrayList<>();
                while (!(line = input.readLine()).equals("]")) {
                    rows.add(line.contains("\"") ? parseQuotedText(line) : parseNumbers(line));
                }
                values.add(rows.toArray());
            } else {
                values.add(line.endsWith("]") ? parseNumbers(line) : (Object) parseNumbers(line)[0]);
            }
        }
        return values.toArray();
    }

    private static int[] parseNumbers(String line) {
        char[] characters = line.concat(" ").toCharArray();
        int[] numbers = new int[characters.length];
        int count = 0;
        for (int index = 1; index < characters.length; index++) {
            if (characters[index] < '0' || characters[index] > '9') continue;
            int sign = characters[index - 1] == '-' ? -1 : 1;
            int number = 0;
            while (characters[index] >= '0' && characters[index] <= '9') {
                number = 10 * number + characters[index++] - '0';
            }
            numbers[count++] = sign * number;
        }
        return Arrays.copyOf(numbers, count);
    }

    /** Returns the concatenation of the quoted strings in `line`. */
    private static String parseQuotedText(String line) {
        char[] characters = line.toCharArray();
        int count = 0;
        boolean isQuoted = false;
        for (int index = 0; index < characters.length; index++) {
            if (characters[index] == '"') isQuoted = !isQuoted;
            else if (isQuoted) characters[count++] = characters[characters[index] == '\\' ? ++index : index];
        }
        return new String(characters, 0, count);
    }

    private Object callMethod(String[] classNames, String[] names, Object[] values, String signatureError)
            throws Throwable {
        for (String name : names) {
            for (String className : classNames) {
                Class<?> owner = Class.forName(className, false, submissionLoader);
                for (Method method : listMethods(owner)) {
                    Type[] types = method.getGenericParameterTypes();
                    if (!method.getName().equals(name) || types.length != values.length) continue;
                    if (method.getReturnType() == void.class) continue;
                    try {
                        Object[] arguments = new Object[types.length];
                        for (int index = 0; index < types.length; index++) {
                            arguments[index] = convert(values[index], types[index]);
                        }
                        method.setAccessible(true);
                        Object instance = Modifier.isStatic(method.getModifiers()) ? null : instantiate(owner);
                        return method.invoke(instance, arguments);
                    } catch (TypeMismatchException mismatch) {
                        continue; // another overload may match
                    }
                }
            }
        }
        throw stripDriverFrames(new NoSuchMethodError(signatureError));
    }

    private static List<Method> listMethods(Class<?> owner) {
        List<Method> methods = new ArrayList<>();
        for (; owner != null && owner != Object.class; owner = owner.getSuperclass()) {
            methods.addAll(Arrays.asList(owner.getDeclaredMethods()));
        }
        return methods;
    }

    /** Calls the constructor that takes `arguments`, preceded by the enclosing instance for an inner class. */
    private static Object instantiate(Class<?> type, Object... arguments) throws Exception {
        if (Modifier.isAbstract(type.getModifiers())) throw new TypeMismatchException();
        List<Object> allArguments = new ArrayList<>(Arrays.asList(arguments));
        if (type.isMemberClass() && !Modifier.isStatic(type.getModifiers())) {
            allArguments.add(0, instantiate(type.getEnclosingClass()));
        }
        for (Constructor<?> constructor : type.getDeclaredConstructors()) {
            if (constructor.getParameterCount() != allArguments.size()) continue;
            try {
                constructor.setAccessible(true);
                return constructor.newInstance(allArguments.toArray());
            } catch (RuntimeException mismatch) {
                continue;
            }
        }
        throw new TypeMismatchException();
    }

    @SuppressWarnings("unchecked")
    private static Object convert(Object value, Type type) throws Exception {
        boolean isGeneric = type instanceof ParameterizedType;
        Type raw = isGeneric ? ((ParameterizedType) type).getRawType() : type;
        if (!(raw instanceof Class)) throw new TypeMismatchException();
        Class<?> target = (Class<?>) raw;
        if (target.isInstance(value)) return value;
        if (value instanceof Integer) return convertNumber((Integer) value, target);
        if (value instanceof Character && target == char.class) return value;
        if (value instanceof Character && target == String.class) return value.toString();
        if (value instanceof String) return convert(((String) value).toCharArray(), type);
        if (!value.getClass().isArray()) throw new TypeMismatchException();
        int length = Array.getLength(value);
        if (target.isArray()) {
            Class<?> itemType = target.getComponentType();
            Object items = Array.newInstance(itemType, length);
            for (int index = 0; index < length; index++) {
                Array.set(items, index, convert(Array.get(value, index), itemType));
            }
            return items;
        }
        if (isGeneric && Collection.class.isAssignableFrom(target)) {
            Type itemType = ((ParameterizedType) type).getActualTypeArguments()[0];
            Collection<Object> items =
                    target == List.class ? new ArrayList<>() : (Collection<Object>) instantiate(target);
            for (int index = 0; index < length; index++) items.add(convert(Array.get(value, index), itemType));
            return items;
        }
        if (!(value instanceof int[]) || length != 2) throw new TypeMismatchException();
        int[] cell = (int[]) value;
        return instantiate(target == Map.Entry.class ? AbstractMap.SimpleEntry.class : target, cell[0], cell[1]);
    }

    private static Object convertNumber(Integer number, Class<?> target) throws TypeMismatchException {
        if (target == int.class || target == long.class || target == double.class) return number;
        if (target == Long.class) return number.longValue();
        if (target == short.class) return number.shortValue();
        if (target == byte.class) return number.byteValue();
        if (target == boolean.class || target == Boolean.class) return number != 0;
        throw new TypeMismatchException();
    }

    private void writeJson(StringBuilder json, Object value) throws Exception {
        if (value == null || value instanceof Number || value instanceof Boolean) {
            json.append(value);
        } else if (value instanceof CharSequence || value instanceof Character || value instanceof Enum) {
            json.append('"').append(value.toString().replace("\\", "\\\\").replace("\"", "\\\"")).append('"');
        } else if (value instanceof Optional) {
            writeJson(json, ((Optional<?>) value).orElse(null));
        } else if (value instanceof OptionalInt) {
            writeJson(json, ((OptionalInt) value).isPresent() ? (Object) ((OptionalInt) value).getAsInt() : null);
        } else if (value instanceof Map.Entry) {
            writeJson(json, Arrays.asList(((Map.Entry<?, ?>) value).getKey(), ((Map.Entry<?, ?>) value).getValue()));
        } else if (value instanceof int[]) {
            json.append(Arrays.toString((int[]) value));
        } else if (value.getClass().isArray()) {
            List<Object> items = new ArrayList<>();
            for (int index = 0; index < Array.getLength(value); index++) items.add(Array.get(value, index));
            writeJson(json, items);
        } else if (value instanceof Iterable) {
            String separator = "";
            json.append('[');
            for (Object item : (Iterable<?>) value) {
                writeJson(json.append(separator), item);
                separator = ", ";
            }
            json.append(']');
        } else {
            writeNumberFields(json, value);
        }
    }

    /** Writes a cell object's numeric fields only, because other fields may reference the whole search tree. */
    private void writeNumberFields(StringBuilder json, Object value) throws Exception {
        String separator = "";
        json.append('{');
        for (Class<?> type = value.getClass(); type != Object.class; type = type.getSuperclass()) {
            boolean isSubmissionClass = type.getClassLoader() == submissionLoader;
            for (Field field : isSubmissionClass ? type.getDeclaredFields() : type.getFields()) {
                if (Modifier.isStatic(field.getModifiers())) continue;
                field.setAccessible(true);
                if (!(field.get(value) instanceof Number)) continue;
                json.append(separator).append('"').append(field.getName()).append("\": ").append(field.get(value));
                separator = ", ";
            }
        }
        json.append('}');
    }

    private static Throwable stripDriverFrames(Throwable error) {
        List<StackTraceElement> frames = new ArrayList<>();
        for (StackTraceElement frame : error.getStackTrace()) {
            if (frame.getClassName().contains(".reflect.") || frame.getClassName().equals("GraderDriver")) break;
            frames.add(frame);
        }
        error.setStackTrace(frames.toArray(new StackTraceElement[0]));
        return error;
    }
}
