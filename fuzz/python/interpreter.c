#include "fuzz/python/interpreter.h"

#define MODULE(name, dotted) PyObject *PyInit_##name(void);
#include "python_modules.h"
#undef MODULE

static struct _inittab modules[] = {
#define MODULE(name, dotted) { dotted, PyInit_##name },
#include "python_modules.h"
	{},
};

/* Python 3.11 does not look among its built-in modules for one that is inside a package. */
static const char preparation[] =
	"import importlib.machinery, os, sys\n"
	"class Finder:\n"
	"    def find_spec(name, path, target=None):\n"
	"        return importlib.machinery.BuiltinImporter.find_spec(name)\n"
	"sys.meta_path.insert(0, Finder)\n"
	"sys.path.insert(0, os.path.realpath(os.path.realpath('/proc/self/exe') + '/../../shared/python'))\n"
	"unraisable = []\n"
	"sys.unraisablehook = lambda it: unraisable.append((str(it.object), repr(it.exc_value)))\n";

/* Cython also prints such an exception, and keeps it. */
static const char silence[] = "sys.excepthook = lambda *ignored: None\n"
			      "gc.collect()\n"
			      "gc.freeze()\n";

PyObject *python_globals, *python_unraisable;

void python_run(const char *statements)
{
	PyObject *result = PyRun_String(statements, Py_file_input, python_globals, python_globals);

	if (!result) {
		PyErr_Print();
		exit(3);
	}
	Py_DECREF(result);
}

/* Before any fork, so that the known findings' reproducers need not each start it. */
__attribute__((constructor)) static void start(void)
{
	PyConfig config;

	PyImport_ExtendInittab(modules);
	PyConfig_InitIsolatedConfig(&config);
	config.site_import = 0;
	config.write_bytecode = 0;
	config.use_hash_seed = 1;
	PyConfig_SetBytesString(&config, &config.home, PYTHON_HOME);
	if (PyStatus_Exception(Py_InitializeFromConfig(&config))) {
		fputs("verbsfuzz: cannot start Python from " PYTHON_HOME "\n", stderr);
		exit(3);
	}
	PyConfig_Clear(&config);

	python_globals = PyModule_GetDict(PyImport_AddModule("__main__"));
	python_run(preparation);
	python_run(PYTHON_PRELUDE);
	python_run(silence);
	python_unraisable = PyDict_GetItemString(python_globals, "unraisable");
}
