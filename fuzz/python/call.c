/* One step of a program, in Python. */
#include "fuzz/python/interpreter.h"

#include <sys/mman.h>

#include "fuzz/executor/executor.h"
#include "seam/libc/libc.h"
#include "seam/state/pool.h"

/* Each program that ends early leaves its objects behind for good. */
#define MAX_ABANDONED 20000
#define LOWEST_POINTER BIT(32)

/* The state of an object's resource. */
struct instance {
	uint64_t pointers;		/* as pointers_in() gave at first */
	const struct instance *context; /* NULL for a DmaBuf */
	bool in_cycle;
};

static struct {
	bool started;
	bool excused, twin_has_children;
	long imports;	 /* that it has yet to unimport */
	long references; /* that the program holds */
	bool has_cycles, has_garbage;
} run;

/* "def op(pd, length): return MR(pd, length)" */
static PyObject *function_of(const struct op *op)
{
	static PyObject *functions[OP_NUMBERS];
	size_t size;
	char *text;
	FILE *out;

	if (functions[op->number])
		return functions[op->number];
	out = open_memstream(&text, &size);
	fputs("def op(", out);
	for_each_argument(i, op)
		fprintf(out, "%s, ", op->arguments[i].name);
	fputs("): return (", out);
	for (const char *at = op->source[0] ? op->source : "None"; *at; at++)
		if (*at != '$')
			fputc(*at, out);
	fputs(")\n", out);
	fclose(out);
	python_run(op->imports ?: "");
	python_run(text);
	free(text);
	return functions[op->number] = Py_NewRef(PyDict_GetItemString(python_globals, "op"));
}

static void set_global(const char *name, PyObject *value)
{
	PyDict_SetItemString(python_globals, name, value);
	Py_DECREF(value);
}

static void start_run(void)
{
	void *address = NULL;

	seam_mmap(&address, PYTHON_MEMORY_BYTES, PROT_READ | PROT_WRITE,
		  MAP_PRIVATE | MAP_ANONYMOUS | MAP_UNFILLED, -1, 0);
	set_global("address", PyLong_FromVoidPtr(address));
	set_global("device", PyUnicode_FromString(seam.backend->device_name(0)));
	run.started = true;
}

/* A bit for each word of @instance that points somewhere. close() clears those of the library's. */
static uint64_t pointers_in(const PyObject *instance)
{
	const uint64_t *words = (const uint64_t *)instance;
	uint64_t pointers = 0;

	for (size_t i = sizeof(PyVarObject) / sizeof(*words);
	     i < MIN(Py_TYPE(instance)->tp_basicsize / sizeof(*words), 64); i++)
		/* The list of weak references comes and goes. */
		if (words[i] >= LOWEST_POINTER &&
		    i * sizeof(*words) != (size_t)Py_TYPE(instance)->tp_weaklistoffset)
			pointers |= BIT(i);
	return pointers;
}

static bool is_cycle(const struct call *call)
{
	return strstr(call->op->name, ".cycle");
}

static struct instance *instance_at(size_t index)
{
	const struct object *object = model_object(index);

	return object && object->resource ? object->resource->state : NULL;
}

static bool refers_to(const struct call *call, const bool *marked)
{
	for_each_argument(i, call->op)
		if (call_reference(call, i) >= 0 && marked[call->values[i]])
			return true;
	return false;
}

static bool is_made_from_twin(const struct call *call)
{
	for_each_argument(i, call->op)
		if (call_reference(call, i) >= 0 &&
		    model_object(call->values[i])->facts & FACT(IMPORTED))
			return true;
	return false;
}

/* As MR.rereg() moves an MR to another PD. */
static bool moves_child(const struct call *call, const bool *marked)
{
	return !call->op->makes && refers_to(call, marked) && call_reference(call, 0) >= 0 &&
	       !marked[call->values[0]] && model_object(call->values[0])->alive;
}

/* What is known of the objects that were made from the one that @step acts on, and it from. */
static void add_family_facts(struct step *step)
{
	const struct call *calls = step->call - current->index;
	size_t own = step->call->values[0], count = current->index;
	bool *marked = pool_allocate(count);
	/* Having a twin does not make an object one. */
	uint64_t inherited = strstr(step->call->op->name, ".unimport") ? ~FACT(IMPORTED) : ~0ULL;

	marked[own] = true;
	for (size_t index = own + 1; index < count; index++) {
		if (moves_child(&calls[index], marked))
			step->facts |= FACT(PARENT);
		if (!instance_at(index) || !refers_to(&calls[index], marked))
			continue;
		marked[index] = true;
		if (model_object(index)->alive)
			step->facts |= FACT(PARENT) | (model_object(index)->facts & inherited);
		/* One that the program has dropped may live on in a child of its own. */
		step->facts |= model_object(index)->facts & FACT(DMABUF);
		if (instance_at(index)->in_cycle)
			step->facts |= FACT(GARBAGE);
		if (is_made_from_twin(&calls[index]))
			step->facts |= FACT(TWINS_CHILD);
	}
	for (size_t index = own + 1; index-- && is_cycle(step->call);) {
		if (!marked[index])
			continue;
		if (!model_object(index)->alive)
			step->facts |= FACT(GARBAGE);
		for_each_argument(i, calls[index].op)
			if (call_reference(&calls[index], i) >= 0)
				marked[calls[index].values[i]] = true;
	}
}

static void add_facts(struct step *step)
{
	for_each_argument(i, step->call->op) {
		const struct object *used = call_reference(step->call, i) < 0 ?
						    NULL :
						    model_object(step->call->values[i]);

		if (used &&
		    instance_at(step->call->values[i])->pointers & ~pointers_in(used->pointer))
			step->facts |= FACT(CLOSED);
	}
	if (step->call->fault_count)
		step->facts |= FACT(FAULTED);
	if (run.excused)
		step->facts |= FACT(DEGRADED);
	/* Teardown drops them in an order that is safe. */
	if (!step->call->op->makes && step->call->op->arguments[0].type &&
	    (size_t)current->index < execution.own_calls)
		add_family_facts(step);
}

/* False if the arguments are of two contexts. As in C, their handles then mean something else. */
static bool find_context(const struct call *call, const struct instance **context)
{
	*context = NULL;
	for_each_argument(i, call->op) {
		const struct instance *own =
			call_reference(call, i) < 0 ? NULL : instance_at(call->values[i])->context;

		if (own && *context && own != *context)
			return false;
		*context = own ?: *context;
	}
	return true;
}

/* NULL, or why Documentation/pyverbs.md, or the design of its classes, does not allow the call. */
static const char *objection_to(const struct step *step)
{
	const struct op *op = step->call->op;
	bool is_copy = strstr(op->name, ".read") || strstr(op->name, ".write");

	if (strstr(op->name, ".unimport") &&
	    !(model_object(step->call->values[0])->facts & FACT(IMPORTED)))
		return "only an imported object may be unimported";
	if (is_copy && step->facts & FACT(OVERFLOW) && !(step->facts & FACT(DEVICE_MEMORY)))
		return "the range lies outside the MR";
	if (!(step->facts & FACT(CLOSED)) || op->arguments[0].use & USE_ENDS ||
	    strstr(op->name, ".close"))
		return NULL;
	return is_copy && !(step->facts & FACT(DEVICE_MEMORY)) ? NULL : "an object is closed";
}

static void count_imports(const struct step *step)
{
	if (step->status != STATUS_OK)
		return;
	run.imports += !!strstr(step->call->op->name, ".imported");
	run.imports -= !!strstr(step->call->op->name, ".unimport");
}

static PyObject *arguments_of(const struct call *call)
{
	PyObject *arguments;
	size_t count = 0;

	while (call->op->arguments[count].type)
		count++;
	arguments = PyTuple_New((Py_ssize_t)count);
	for_each_argument(i, call->op) {
		if (call->op->arguments[i].type != ARGUMENT_OBJECT)
			PyTuple_SET_ITEM(arguments, i,
					 PyLong_FromUnsignedLongLong(call_value(call, i)));
		else
			PyTuple_SET_ITEM(arguments, i,
					 Py_NewRef(call_reference(call, i) < 0 ?
							   Py_None :
							   model_object(call->values[i])->pointer));
	}
	return arguments;
}

/* Whatever lets go of a reference may run a destructor, so all of it counts as the call. */
static PyObject *evaluate(const struct call *call, PyObject *function, int *error)
{
	PyObject *arguments = arguments_of(call),
		 *result = PyObject_CallObject(function, arguments);

	*error = errno ?: EINVAL;
	if (!result)
		TRACE("raises %s", PyExceptionClass_Name(PyErr_Occurred()));
	PyErr_Clear();
	Py_DECREF(arguments);
	if (call->op->arguments[0].use & USE_ENDS) {
		Py_DECREF(model_object(call->values[0])->pointer);
		run.references--;
	}
	if (result && !call->op->makes)
		Py_SETREF(result, Py_NewRef(Py_None));
	return result;
}

/* A destructor whose destroy fails can do nothing better, and its parents then fail in turn. */
static void check_unraisable(void)
{
	PyObject *first =
		PyList_GET_SIZE(python_unraisable) ? PyList_GET_ITEM(python_unraisable, 0) : NULL;
	static char function[80];
	char detail[200];
	const char *place;

	if (!first)
		return;
	place = PyUnicode_AsUTF8(PyTuple_GET_ITEM(first, 0));
	while (strchr(place, '.') != strrchr(place, '.'))
		place = strchr(place, '.') + 1;
	snprintf(function, sizeof(function), "%s", place);
	snprintf(detail, sizeof(detail), "%s", PyUnicode_AsUTF8(PyTuple_GET_ITEM(first, 1)));
	PyList_SetSlice(python_unraisable, 0, PY_SSIZE_T_MAX, NULL);
	run.excused |= current->faults_fired || run.twin_has_children;
	if (run.excused)
		note(FINDING_UNAVOIDABLE_EXCEPTION, detail);
	else
		finding_assert_fatal(FINDING(UNRAISABLE, .function = function), "%s", detail);
}

struct object *python_call(struct step *step)
{
	const struct op *op = step->call->op;
	PyObject *function = function_of(op), *result;
	const struct instance *context;
	int error;

	add_facts(step);
	if (skip_if(step, !find_context(step->call, &context), "its objects are of two contexts") ||
	    skip_if(step, objection_to(step), objection_to(step)) || step_skip_known(step))
		return NULL;
	if (!run.started)
		start_run();
	/* An original cannot close what was made through its twin, so the order is then up to the
	 * program. */
	for_each_argument(i, op)
		run.twin_has_children |=
			(op->makes || i) && call_reference(step->call, i) >= 0 &&
			model_object(step->call->values[i])->facts & FACT(IMPORTED);
	/* A destructor whose destroy fails must still let go of its memory. */
	if (step->call->fault_count &&
	    (op->arguments[0].use & USE_ENDS || !strcmp(op->name, "gc.collect")))
		pages_excuse_pins();
	current->releases = true;
	current->any_target = true;
	if (is_cycle(step->call))
		run.has_cycles = instance_at(step->call->values[0])->in_cycle = true;
	run.has_garbage = run.has_cycles && strcmp(op->name, "gc.collect") != 0;
	result = CALL(step, evaluate(step->call, function, &error));
	if (result && op->makes) {
		run.references++;
		made(step, result)->resource->state = POOL_NEW(struct instance);
		*instance_at(current->index) =
			(struct instance){ pointers_in(result),
					   op->makes == KIND_PY_CONTEXT ||
							   op->makes == KIND_PY_CMID ?
						   instance_at(current->index) :
						   context };
	} else {
		step->facts |= returned(step, result ? 0 : error) ? 0 : FACT(RAISED);
		Py_XDECREF(result);
	}
	/* librdmacm cannot report that a destroy has failed. */
	run.excused |= seam.keeps_contexts && current->faults_fired && !op->makes;
	count_imports(step);
	check_unraisable();
	return result && op->makes ? step->result : NULL;
}

static bool has_garbage(void)
{
	return run.has_garbage;
}

static bool has_excuse(void)
{
	return run.excused || run.imports;
}

/* What is left points into libraries that are about to be reset, so it must never be destroyed. */
static bool reset(bool cut_short)
{
	static unsigned int abandoned;

	if (cut_short && run.started)
		return false;
	if (run.started && (!execution.checked_for_leaks || run.references)) {
		Py_XDECREF(PyObject_CallMethod(PyDict_GetItemString(python_globals, "gc"), "freeze",
					       NULL));
		abandoned++;
	}
	memset(&run, 0, sizeof(run));
	return abandoned < MAX_ABANDONED;
}

__attribute__((constructor)) static void embed(void)
{
	static const struct embedding python = { "gc.collect", has_garbage, has_excuse, reset };

	execution.embedding = &python;
}
