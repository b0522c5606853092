// SPDX-License-Identifier: GPL-2.0
/* Calls user_peek() and user_text_find() for a program. Neither is exported. */
#include <linux/debugfs.h>
#include <linux/module.h>
#include <linux/uaccess.h>

#include "request.h"

#ifdef CONFIG_USER_PEEK
#include <linux/user_peek.h>

static unsigned long peek_at, find_at;
module_param(peek_at, ulong, 0);
module_param(find_at, ulong, 0);

static struct dentry *file;

static ssize_t serve(struct file *unused, const char __user *buf, size_t size, loff_t *pos)
{
	typeof(user_text_find) *find = (void *)find_at;
	typeof(user_peek) *peek = (void *)peek_at;
	struct peek_request request;
	struct user_text text;

	if (size != sizeof(request) || copy_from_user(&request, buf, size) ||
	    request.size > sizeof(request.bytes))
		return -EINVAL;

	if (!request.may_fault)
		local_irq_disable();
	find(&text, request.addr);
	request.was_read = peek(request.bytes, request.addr, request.size, request.may_fault);
	if (!request.may_fault)
		local_irq_enable();

	request.kind = text.kind;
	request.start = text.start;
	request.length = text.size;
	request.key = text.key;
	request.has_key = text.has_key;
	request.has_vma_locks = IS_ENABLED(CONFIG_PER_VMA_LOCK);
	request.generation = text.generation;
	return copy_to_user((void __user *)buf, &request, size) ? -EFAULT : size;
}

static const struct file_operations operations = { .owner = THIS_MODULE, .write = serve };

static int __init lab_peek_init(void)
{
	if (!peek_at || !find_at)
		return -EINVAL;
	file = debugfs_create_file("lab_peek", 0200, NULL, NULL, &operations);
	return PTR_ERR_OR_ZERO(file);
}
module_init(lab_peek_init);

static void __exit lab_peek_exit(void)
{
	debugfs_remove(file);
}
module_exit(lab_peek_exit);
#endif

MODULE_DESCRIPTION("Test access to user_peek()");
MODULE_LICENSE("GPL");
