// SPDX-License-Identifier: GPL-2.0
/*
 * Two treaps hold the mappings, one in the order of addresses and one of paths and offsets.
 * A forked process shares its parent's nodes, and a change copies only those on its way.
 *
 * One new mapping can bury any number of others, in each of any number of children. Those are
 * cut out of the first tree at once, and out of the second only when a search meets them.
 */
#include <stdlib.h>
#include <string.h>

#include "maps.h"

struct map_node {
	struct map_node *left, *right;
	struct mapping map;
	const struct mapping *furthest;		/* in this subtree, by path and last offset */
	u32 priority, users;
	bool tested, passed;			/* maps_all_files()'s answer for this subtree */
};

typedef int order_fn(const struct mapping *a, const struct mapping *b);

static int order_numbers(u64 a, u64 b)
{
	return (a > b) - (a < b);
}

/* Any order will do, and this one seldom has to fetch the path. */
static int order_paths(const struct mapping *a, const struct mapping *b)
{
	return order_numbers(a->path_hash, b->path_hash) ?:
	       a->image == b->image ? 0 : strcmp(a->image->path, b->image->path);
}

static int by_address(const struct mapping *a, const struct mapping *b)
{
	return order_numbers(a->start, b->start);
}

static int by_file(const struct mapping *a, const struct mapping *b)
{
	return order_paths(a, b) ?: order_numbers(a->offset, b->offset) ?: by_address(a, b);
}

static u64 last_offset(const struct mapping *map)
{
	u64 last = map->offset + (map->end - map->start - 1);

	return last < map->offset ? UINT64_MAX : last;
}

static bool reaches(const struct mapping *map, const struct mapping *other)
{
	return (order_paths(map, other) ?:
		order_numbers(last_offset(map), last_offset(other))) >= 0;
}

static struct map_node *hold(struct map_node *node)
{
	if (node)
		node->users++;
	return node;
}

static void drop(struct map_node *node)
{
	if (!node || --node->users)
		return;
	drop(node->left);
	drop(node->right);
	free(node);
}

/* Trades a hold on @node for one on a node that may be changed. */
static struct map_node *unshare_node(struct map_node *node)
{
	struct map_node *copy;

	if (node->users == 1)
		return node;
	node->users--;
	copy = zalloc(sizeof(*copy));
	*copy = *node;
	copy->users = 1;
	hold(copy->left);
	hold(copy->right);
	return copy;
}

static struct map_node *changed(struct map_node *node, order_fn *order)
{
	node->tested = false;
	node->furthest = &node->map;
	if (order != by_file)
		return node;
	if (node->right && reaches(node->right->furthest, node->furthest))
		node->furthest = node->right->furthest;
	/* Nothing on the left has a later path than this node. */
	if (node->left && !order_paths(node->furthest, &node->map) &&
	    reaches(node->left->furthest, node->furthest))
		node->furthest = node->left->furthest;
	return node;
}

/* Takes @tree apart into what is before @key and the rest. */
static void split(struct map_node *tree, const struct mapping *key, order_fn *order,
		  struct map_node **before, struct map_node **rest)
{
	if (!tree) {
		*before = NULL;
		*rest = NULL;
		return;
	}
	tree = unshare_node(tree);
	if (order(&tree->map, key) < 0) {
		split(tree->right, key, order, &tree->right, rest);
		*before = changed(tree, order);
	} else {
		split(tree->left, key, order, before, &tree->left);
		*rest = changed(tree, order);
	}
}

static struct map_node *join(struct map_node *left, struct map_node *right, order_fn *order)
{
	if (!left || !right)
		return left ?: right;
	if (left->priority > right->priority) {
		left = unshare_node(left);
		left->right = join(left->right, right, order);
		return changed(left, order);
	}
	right = unshare_node(right);
	right->left = join(left, right->left, order);
	return changed(right, order);
}

static struct map_node *new_node(const struct mapping *map)
{
	struct map_node *node = zalloc(sizeof(*node));

	*node = (struct map_node){ .map = *map, .priority = random(), .users = 1 };
	return node;
}

static struct map_node *insert(struct map_node *tree, struct map_node *node, order_fn *order)
{
	if (!tree || node->priority > tree->priority) {
		split(tree, &node->map, order, &node->left, &node->right);
		return changed(node, order);
	}
	tree = unshare_node(tree);
	if (order(&node->map, &tree->map) < 0)
		tree->left = insert(tree->left, node, order);
	else
		tree->right = insert(tree->right, node, order);
	return changed(tree, order);
}

static bool has_any(const struct map_node *node, const struct mapping *from,
		    const struct mapping *end, order_fn *order)
{
	while (node) {
		bool before = order(&node->map, from) < 0;

		if (!before && order(&node->map, end) < 0)
			return true;
		node = before ? node->right : node->left;
	}
	return false;
}

/* Removes what sorts like @map but for a start anywhere in it. With @put, @map takes its place. */
static void replace(struct map_node **tree, order_fn *order, struct mapping map, bool put)
{
	struct map_node *before, *within, *after;
	struct mapping end = map;

	end.start = map.end;
	if (has_any(*tree, &map, &end, order)) {
		split(*tree, &map, order, &before, &after);
		split(after, &end, order, &within, &after);
		drop(within);
		*tree = join(before, after, order);
	}
	if (put)
		*tree = insert(*tree, new_node(&map), order);
}

static void replace_in_both(struct maps *maps, struct mapping map, bool put)
{
	replace(&maps->by_address, by_address, map, put);
	/* perf calls anonymous memory //anon, and never gives an offset in that. */
	if (map.image && strcmp(map.image->path, "//anon"))
		replace(&maps->by_file, by_file, map, put);
}

/* Takes the addresses from @start to @end out of the mapping at @ip, which is one of them. */
static void carve(struct maps *maps, u64 ip, u64 start, u64 end)
{
	const struct mapping *found = maps_at(maps, ip);
	struct mapping head, tail;

	if (!found)
		return;
	head = *found;
	tail = *found;
	replace_in_both(maps, head, false);
	head.end = start;
	if (head.start < head.end)
		replace_in_both(maps, head, true);
	tail.offset += end - tail.start;
	tail.start = end;
	if (tail.start < tail.end)
		replace_in_both(maps, tail, true);
}

/* Replaces what was there. Without an image, the new mapping is not executable. */
void maps_set(struct maps *maps, struct mapping new)
{
	if (new.start >= new.end)
		return;
	new.path_hash = new.image ? hash_string(new.image->path) : 0;
	carve(maps, new.start, new.start, new.end);
	carve(maps, new.end - 1, new.start, new.end);
	replace_in_both(maps, new, new.image);
}

struct maps maps_copy(const struct maps *maps)
{
	return (struct maps){ hold(maps->by_address), hold(maps->by_file) };
}

void maps_clear(struct maps *maps)
{
	drop(maps->by_address);
	drop(maps->by_file);
	*maps = (struct maps){};
}

const struct mapping *maps_at(const struct maps *maps, u64 ip)
{
	const struct map_node *node = maps->by_address;

	while (node && (ip < node->map.start || ip >= node->map.end))
		node = ip < node->map.start ? node->left : node->right;
	return node ? &node->map : NULL;
}

/* The first mapping of the file that ends after @offset */
static const struct mapping *first_to_reach(const struct map_node *node, const char *path,
					    u64 offset)
{
	struct image file = { .path = (char *)path };
	struct mapping byte = { 0, 1, offset, &file, hash_string(path) };

	while (node) {
		bool left = node->left && reaches(node->left->furthest, &byte);

		if (!left && reaches(&node->map, &byte))
			return order_paths(&node->map, &byte) ? NULL : &node->map;
		node = left ? node->left : node->right;
	}
	return NULL;
}

/* One of the mappings that hold this byte of this file */
const struct mapping *maps_at_offset(struct maps *maps, const char *path, u64 offset)
{
	for (;;) {
		const struct mapping *map = first_to_reach(maps->by_file, path, offset), *live;
		struct mapping buried;

		if (!map || map->offset > offset)
			return NULL;
		live = maps_at(maps, map->start);
		if (live && !memcmp(live, map, sizeof(*map)))
			return live;
		buried = *map;
		buried.end = buried.start + 1;
		replace(&maps->by_file, by_file, buried, false);
	}
}

/* This and the next may count a file that has been mapped over since. */
bool maps_had_file(const struct maps *maps, const char *path)
{
	return first_to_reach(maps->by_file, path, 0);
}

static bool test_subtree(struct map_node *node, bool (*test)(struct image *image))
{
	if (node && !node->tested) {
		node->passed = test_subtree(node->left, test);
		node->passed &= test(node->map.image);
		node->passed &= test_subtree(node->right, test);
		node->tested = true;
	}
	return !node || node->passed;
}

/* Has every file tested at least once. Answers are kept, so @test must always be the same. */
bool maps_all_files(const struct maps *maps, bool (*test)(struct image *image))
{
	return test_subtree(maps->by_file, test);
}
