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
	struct mapping map;
	struct map_node *left, *right;
	const struct mapping *furthest;		/* in this subtree, by path and last offset */
	u32 priority, users;
	bool tested, passed;			/* maps_all_files()'s answer for this subtree */
};

typedef int order_fn(const struct mapping *a, const struct mapping *b);

static int order_numbers(u64 a, u64 b)
{
	return (a > b) - (a < b);
}

static int order_paths(const char *a, const char *b)
{
	return a == b ? 0 : strcmp(a, b);
}

static int by_address(const struct mapping *a, const struct mapping *b)
{
	return order_numbers(a->start, b->start);
}

static int by_file(const struct mapping *a, const struct mapping *b)
{
	return order_paths(a->image->path, b->image->path) ?:
	       order_numbers(a->offset, b->offset) ?: by_address(a, b);
}

static u64 last_offset(const struct mapping *map)
{
	u64 last = map->offset + (map->end - map->start - 1);

	return last < map->offset ? UINT64_MAX : last;
}

static bool reaches(const struct mapping *map, const char *path, u64 offset)
{
	return (order_paths(map->image->path, path) ?:
		order_numbers(last_offset(map), offset)) >= 0;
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
	const struct map_node *children[] = { node->left, node->right };

	node->tested = false;
	node->furthest = &node->map;
	for (size_t i = 0; order == by_file && i < ARRAY_SIZE(children); i++) {
		if (children[i] && reaches(children[i]->furthest, node->furthest->image->path,
					   last_offset(node->furthest)))
			node->furthest = children[i]->furthest;
	}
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

static struct map_node *new_node(const struct mapping *map, order_fn *order)
{
	struct map_node *node = zalloc(sizeof(*node));

	*node = (struct map_node){ .map = *map, .priority = random(), .users = 1 };
	return changed(node, order);
}

/* Removes what sorts like @map but for a start anywhere in it. With @put, @map takes its place. */
static void replace(struct map_node **tree, order_fn *order, struct mapping map, bool put)
{
	struct map_node *before, *within, *after;
	struct mapping end = map;

	end.start = map.end;
	split(*tree, &map, order, &before, &after);
	split(after, &end, order, &within, &after);
	drop(within);
	if (put)
		before = join(before, new_node(&map, order), order);
	*tree = join(before, after, order);
}

static void replace_in_both(struct maps *maps, struct mapping map, bool put)
{
	replace(&maps->by_address, by_address, map, put);
	if (map.image)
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

static const struct mapping *first_to_reach(const struct map_node *node, const char *path,
					    u64 offset)
{
	while (node) {
		bool left = node->left && reaches(node->left->furthest, path, offset);

		if (!left && reaches(&node->map, path, offset))
			return &node->map;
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

		if (!map || map->offset > offset || order_paths(map->image->path, path))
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
	const struct mapping *map = first_to_reach(maps->by_file, path, 0);

	return map && !order_paths(map->image->path, path);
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
